// Better Auth, set up to keep passwords and sessions. None of its own routes is served: ours call it.
import { betterAuth } from 'better-auth';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { z } from 'zod';
import type { Db } from '../../store/tables.ts';

const SESSION_SECONDS = 12 * 60 * 60;

/** For someone whom a link has already proved. */
const admit = createAuthEndpoint(
  '/admit',
  { method: 'POST', body: z.object({ id: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const user = await internalAdapter.findUserById(call.body.id);
    if (user) await setSessionCookie(call, { user, session: await internalAdapter.createSession(user.id) });
  },
);

export interface Auth {
  api: ReturnType<typeof betterAuth>['api'] & { admit: typeof admit };
  $context: Promise<{ password: { hash(password: string): Promise<string> } }>;
}

export function createAuth(db: Db, cookiePrefix: string, key: string): Auth {
  // This variable would overrule the option.
  process.env.BETTER_AUTH_TELEMETRY = 'false';
  return betterAuth({
    telemetry: { enabled: false },
    logger: { disabled: true },
    baseURL: 'http://localhost',
    secrets: [{ version: 1, value: key }],
    // As SQLite it writes only text and integers, which PostgreSQL takes too.
    database: { db, type: 'sqlite' },
    user: { modelName: 'accounts' },
    account: { modelName: 'credentials' },
    session: { modelName: 'sessions', expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    emailAndPassword: { enabled: true, disableSignUp: true },
    advanced: {
      cookiePrefix,
      useSecureCookies: false,
      defaultCookieAttributes: { httpOnly: true, sameSite: 'strict', path: '/api' },
      ipAddress: { disableIpTracking: true },
      database: { validateSchema: false },
    },
    plugins: [{ id: 'links', endpoints: { admit } }],
  }) as unknown as Auth;
}
