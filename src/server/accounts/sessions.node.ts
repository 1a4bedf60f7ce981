import { resolve } from 'node:path';
import { addressFor } from '../../store/accounts.node.ts';
import { isPostgres } from '../../store/dialects.ts';
import { hashOf } from '../../store/secrets.node.ts';
import type { Store } from '../../store/store.node.ts';
import { guessLimiter } from '../limits.node.ts';
import { Refusal } from '../problems.ts';
import type { Auth } from './auth.node.ts';
import { sessionKey } from './session-key.node.ts';

interface Sender {
  request: Request;
  address: string;
}

/** Each `Response` has no content, and sets or clears the cookie. */
export interface Sessions {
  nameOf(request: Request): Promise<string | undefined>;
  hash(password: string): Promise<string>;
  signIn(sender: Sender, name: string, password: string): Promise<Response>;
  admit(request: Request, account: string): Promise<Response>;
  /** Also ends the account's other sessions. */
  changePassword(sender: Sender, name: string, current: string, next: string): Promise<Response>;
  signOut(request: Request): Promise<Response>;
}

/** SameSite is not enough: another host of the university, or another port, is the same site. */
export function refuseOtherSites({ headers }: Request): void {
  const [site, origin] = [headers.get('sec-fetch-site'), headers.get('origin')];
  // Browsers send the first only over HTTPS and to this machine.
  const isOwn = site
    ? site === 'same-origin' || site === 'none'
    : !origin || origin.split('://')[1] === headers.get('host');
  if (!isOwn) throw new Refusal('forbidden', 'This request came from another site.');
}

/** Better Auth is shown nothing else, so it keeps no address or browser name. */
function cookieOf({ headers }: Request): Headers {
  return new Headers({ cookie: headers.get('cookie') ?? '' });
}

function withCookies({ headers }: Request, from: Response): Response {
  // One server may be reached both through its proxy and on this machine.
  const isSecure =
    headers.get('origin')?.startsWith('https:') || headers.get('x-forwarded-proto') === 'https';
  const cookies = from.headers
    .getSetCookie()
    .map((cookie): [string, string] => ['set-cookie', isSecure ? `${cookie}; Secure` : cookie]);
  return new Response(null, { status: 204, headers: new Headers(cookies) });
}

export function openSessions(store: Store): Sessions {
  const { db, folder } = store;
  // A browser shares cookies between ports, and the demo may be running beside a real study.
  const prefix = isPostgres(db) ? 'unlit-service' : `unlit-${hashOf(resolve(folder)).slice(0, 8)}`;
  let loaded: Auth | undefined;
  // It is slow to load, and most commands never need it.
  async function auth(): Promise<Auth> {
    if (loaded) return loaded;
    const [{ createAuth }, key] = await Promise.all([import('./auth.node.ts'), sessionKey(store)]);
    loaded ??= createAuth(db, prefix, key);
    return loaded;
  }
  const guesses = guessLimiter();

  async function guess(
    { request, address }: Sender,
    name: string,
    wrong: string,
    check: (api: Auth['api']) => Promise<Response>,
  ): Promise<Response> {
    const forgive = await guesses(addressFor(name), address);
    const answer = await check((await auth()).api);
    if (!answer.ok) throw new Refusal('bad-request', wrong);
    await forgive();
    await db.deleteFrom('sessions').where('expiresAt', '<', new Date().toISOString()).execute();
    return withCookies(request, answer);
  }

  return {
    async nameOf(request) {
      if (!request.headers.get('cookie')?.includes(prefix)) return undefined;
      refuseOtherSites(request);
      return (await (await auth()).api.getSession({ headers: cookieOf(request) }))?.user.name;
    },
    hash: async (password) => (await (await auth()).$context).password.hash(password),
    signIn: (sender, name, password) =>
      guess(sender, name, 'That name and password do not match.', (api) =>
        api.signInEmail({ body: { email: addressFor(name), password }, asResponse: true }),
      ),
    admit: async (request, id) =>
      withCookies(request, await (await auth()).api.admit({ body: { id }, asResponse: true })),
    changePassword: (sender, name, currentPassword, newPassword) =>
      guess(sender, name, 'That is not your current password.', (api) =>
        api.changePassword({
          body: { currentPassword, newPassword, revokeOtherSessions: true },
          headers: cookieOf(sender.request),
          asResponse: true,
        }),
      ),
    signOut: async (request) =>
      withCookies(
        request,
        await (await auth()).api.signOut({ headers: cookieOf(request), asResponse: true }),
      ),
  };
}
