import { createECDH, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import ece from 'http_ece';

const privateKey = createECDH('prime256v1');
export const PUSH_KEYS = {
  p256dh: privateKey.generateKeys('base64url'),
  auth: randomBytes(16).toString('base64url'),
};

/** A push service that keeps what it gets, and answers with `statuses` in turn. One may be `[status, headers]`. */
export async function mockPushService(now = Date.now) {
  const [got, statuses] = [[], []];
  const http = createServer(async (request, response) => {
    const body = await buffer(request);
    got.push({
      at: now(),
      to: request.url.slice(1),
      headers: request.headers,
      // Only on asking, so that a benchmark does not pay for it.
      get payload() {
        return JSON.parse(
          ece.decrypt(body, { version: 'aes128gcm', privateKey, authSecret: PUSH_KEYS.auth }),
        );
      },
    });
    const [status, headers] = [statuses.shift() ?? 201].flat();
    if (status === 'drop') request.socket.destroy();
    else if (status !== 'hang') response.writeHead(status, headers).end();
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const { port } = http.address();
  const origin = `http://127.0.0.1:${port}`;
  const subscriptionOf = (name) => ({ endpoint: `${origin}/${name}`, keys: PUSH_KEYS });
  return {
    origin,
    got,
    statuses,
    subscriptionOf,
    subscription: subscriptionOf('one'),
    close: () => http.close().closeAllConnections(),
    reopen: () => once(http.listen(port, '127.0.0.1'), 'listening'),
  };
}
