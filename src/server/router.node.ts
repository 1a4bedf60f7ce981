import type { Context, Hono, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { callerFor, signedInStaff } from './access.node.ts';
import { openSessions } from './accounts/sessions.node.ts';
import { readBody } from './bodies.ts';
import { addressFinder, limiter, type Rates } from './limits.node.ts';
import { Refusal, refuseIfTheirs } from './problems.ts';
import { type Access, isForStaff, type Route, type Services, type Staff } from './route.ts';
import { ROUTES } from './routes.node.ts';

export type Env = { Variables: { route: string; caller: unknown; arrived: number; policy: string | null } };

const USUAL_BYTES = 64e3;

async function bodyOf(context: Context, { body }: Route): Promise<unknown> {
  if (!body) return undefined;
  // A sender that hangs up is no failure of the server's.
  return readBody(await context.req.text().catch(() => ''), body);
}

export function addRoutes(
  app: Hono<Env>,
  services: Services,
  rates: Rates,
  publicUrl: string | undefined,
): void {
  const [countToken, countAddress] = [rates.perToken, rates.perAddress].map(limiter);
  const addressOf = addressFinder(rates.proxies);
  const sessions = openSessions(services.store);
  async function identify({ req }: Context, access: Access, token: string): Promise<unknown> {
    const [{ db }, study] = [services.store, req.param('study')];
    if (token || !isForStaff(access)) return callerFor(db, access, token, study);
    return signedInStaff(db, await sessions.nameOf(req.raw), access, study);
  }
  for (const own of ROUTES) {
    const { access, signed, bytes = USUAL_BYTES } = own;
    // Before the body is read, so that a stranger cannot make the server hold one.
    const admit: MiddlewareHandler<Env> = async (context, next) => {
      context.set('route', own.path);
      context.set('arrived', services.now());
      const token =
        (access === 'logger'
          ? context.req.param('token')
          : context.req.header('authorization')?.replace(/^bearer /i, '')) ?? '';
      const caller = await identify(context, access, token).catch(async (error: unknown) => {
        if (error instanceof Refusal) await countAddress(addressOf(context));
        throw error;
      });
      if (caller) await countToken(token || (caller as Staff).name);
      else if (!signed) await countAddress(addressOf(context));
      context.set('caller', caller);
      await next();
      if (signed && context.error) await countAddress(addressOf(context));
    };
    const onError = (): never => {
      throw new Refusal('too-large', `The body is past the limit of ${bytes / 1000} kB.`);
    };
    app.on(
      own.method,
      own.path.replace(/\{(\w+)\}/g, ':$1'),
      admit,
      bodyLimit({ maxSize: bytes, onError }),
      async (context) => {
        const call = {
          ...services,
          caller: context.get('caller') as never,
          params: context.req.param(),
          query: context.req.query(),
          request: context.req.raw,
          arrived: context.get('arrived'),
          address: addressOf(context),
          publicUrl,
          sessions,
          body: await bodyOf(context, own),
        };
        const result = await (isForStaff(access) ? own.handle(call).catch(refuseIfTheirs) : own.handle(call));
        if (result instanceof Response) {
          context.set('policy', result.headers.get('content-security-policy'));
          return result;
        }
        return result === undefined ? context.body(null, 204) : context.json(result);
      },
    );
  }
}
