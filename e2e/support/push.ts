import { createECDH, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import ece from 'http_ece';

/** A push service that decrypts what it gets, and answers with `statuses` in turn. */
export async function mockPushService(now) {
  const privateKey = createECDH('prime256v1');
  const keys = { p256dh: privateKey.generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
  const [got, statuses] = [[], []];
  const http = createServer(async (request, response) => {
    const payload = ece.decrypt(await buffer(request), {
      version: 'aes128gcm',
      privateKey,
      authSecret: keys.auth,
    });
    got.push({ at: now(), to: request.url.slice(1), payload: JSON.parse(payload), headers: request.headers });
    const status = statuses.shift() ?? 201;
    if (status === 'drop') request.socket.destroy();
    else if (status !== 'hang') response.writeHead(status).end();
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const { port } = http.address();
  const origin = `http://127.0.0.1:${port}`;
  const subscriptionOf = (name) => ({ endpoint: `${origin}/${name}`, keys });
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
