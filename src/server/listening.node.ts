import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UnlitError } from '../core/errors.ts';

/** Returns the address taken. `flags` are those that choose another. */
export async function listen(
  http: Server,
  port: number,
  host: string,
  flags: string,
): Promise<{ url: string; port: number }> {
  await once(http.listen(port, host), 'listening').catch((error: unknown) => {
    throw new UnlitError(
      'failed',
      `Cannot listen on ${host}:${port} (${messageOf(error)}).`,
      `Give another ${flags}.`,
    );
  });
  const { address, family, port: taken } = http.address() as AddressInfo;
  return { url: `http://${family === 'IPv6' ? `[${address}]` : address}:${taken}`, port: taken };
}
