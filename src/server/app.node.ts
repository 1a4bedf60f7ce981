import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { callerFor } from './access.node.ts';
import { addressOf, limiter, type Rates } from './limits.node.ts';
import { firstIssue, Refusal, refuseIfTheirs } from './problems.ts';
import { isForStaff, type Route, type Services } from './route.ts';
import { ROUTES } from './routes.node.ts';

type Env = { Variables: { route: string; caller: unknown; arrived: number; policy: string | null } };

const USUAL_BYTES = 64e3;
/** Each web app's address, and its folder in `dist/web`. */
const WEB_APPS = { '/app': 'participant', '/dashboard': 'dashboard' };
const SELF = ["'self'"];

const SECURE_HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: [...SELF, "'wasm-unsafe-eval'"],
    styleSrc: SELF,
    imgSrc: [...SELF, 'blob:', 'data:'],
    mediaSrc: [...SELF, 'blob:'],
    connectSrc: SELF,
    workerSrc: SELF,
    manifestSrc: SELF,
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // Isolation lets Wasm use several cores.
  crossOriginEmbedderPolicy: 'require-corp',
  // A university's other hosts are not ours to pin.
  strictTransportSecurity: 'max-age=15552000',
  xFrameOptions: 'DENY',
  permissionsPolicy: {
    camera: ['self'],
    accelerometer: ['self'],
    gyroscope: ['self'],
    geolocation: [],
    microphone: [],
  },
});

async function bodyOf(context: Context, { body }: Route): Promise<unknown> {
  if (!body) return undefined;
  const content = await context.req.json().catch(() => {
    throw new Refusal('bad-request', 'The body is not JSON.');
  });
  const { data, error } = body.safeParse(content);
  if (error) throw new Refusal('bad-request', firstIssue(error));
  return data;
}

function addRoutes(app: Hono<Env>, services: Services, rates: Rates): void {
  const [countToken, countAddress] = [rates.perToken, rates.perAddress].map(limiter);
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
      const caller = await callerFor(services.store.db, access, token, context.req.param('study')).catch(
        async (error: unknown) => {
          await countAddress(addressOf(context));
          throw error;
        },
      );
      if (!signed) await (caller ? countToken(token) : countAddress(addressOf(context)));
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

export function createApp(services: Services, rates: Rates): Hono<Env> {
  const app = new Hono<Env>();
  app.use(async (context, next) => {
    const started = performance.now();
    await next();
    // A route that sends a page, such as a report, sets that page's policy.
    const policy = context.get('policy');
    if (policy) context.header('content-security-policy', policy);
    const isHashed = context.res.ok && /^\/\w+\/assets\//.test(context.req.path);
    const route = context.get('route');
    context.header(
      'cache-control',
      isHashed ? 'public, max-age=31536000, immutable' : route ? 'no-store' : 'no-cache',
    );
    // The route's pattern, since a path can hold a secret or an id.
    const [method, status] = [context.req.method, context.res.status];
    if (route)
      services.log('request', { method, route, status, ms: Math.round(performance.now() - started) });
  });
  app.use(SECURE_HEADERS);
  addRoutes(app, services, rates);
  app.get('/', (context) => context.redirect('/app/'));
  for (const [base, folder] of Object.entries(WEB_APPS)) {
    // The same place from `src/server` and from `dist/server`.
    const root = fileURLToPath(new URL(`../../dist/web/${folder}`, import.meta.url));
    app.get(base, (context) => context.redirect(`${base}/`));
    app.get(
      `${base}/*`,
      serveStatic({ root, precompressed: true, rewriteRequestPath: (path) => path.slice(base.length) }),
    );
  }
  app.notFound(() => {
    throw new Refusal('not-found', 'There is nothing at this address.');
  });
  app.onError((error, context) => {
    const { code, message, status } =
      error instanceof Refusal
        ? error
        : new Refusal('failed', 'The server could not do this. Try again later.');
    if (code === 'failed') services.log('error', { route: context.get('route'), error: error.message });
    if (code === 'too-many') context.header('retry-after', '60');
    return context.json({ code, message }, status);
  });
  return app;
}
