import { ROUTES } from '../../dist/server/routes.node.js';
import { STUDY } from '../large-study.mjs';

export const ROUTE_NAMES = ROUTES.map(({ method, path }) => `${method.toUpperCase()} ${path}`);
/** A larger answer is counted and dropped. */
const MOST_PARSED = 2e6;

/**
 * Gives what calls a route by its name, which may end in a query, and notes how long it took and stalled the
 * server. `given` has the values of the path's parameters, and `body`, `token` and `headers`.
 */
export function timingClient(server, staffToken, note) {
  return async (name, { body, token = staffToken, headers, ...given } = {}) => {
    const [method, pattern] = name.split(' ');
    const values = { study: STUDY, token, ...given };
    const path = pattern.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(values[key]));
    await server.stall();
    const started = performance.now();
    const response = await fetch(server.url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const pieces = [];
    let bytes = 0;
    for await (const piece of response.body ?? []) {
      bytes += piece.length;
      if (bytes < MOST_PARSED) pieces.push(piece);
    }
    const ms = performance.now() - started;
    if (!response.ok) throw new Error(`${name}: ${Buffer.concat(pieces)}`);
    note(name, { ms, stall: await server.stall() });
    const isJson = /^application\/json\b/.test(response.headers.get('content-type')) && bytes < MOST_PARSED;
    const cookie = response.headers.get('set-cookie')?.split(';')[0];
    return isJson && !cookie ? JSON.parse(Buffer.concat(pieces)) : { cookie };
  };
}
