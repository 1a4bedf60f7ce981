import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { callerFor } from './access.node.ts';
import { addressOf, limiter, type Rates } from './limits.node.ts';
import { firstIssue, Refusal } from './problems.ts';
import type { Route, Services } from './route.ts';
import { ROUTES } from './routes.node.ts';

type Env = { Variables: { route: string; caller: unknown; arrived: number } };

const USUAL_BYTES = 64e3;
/** The same place from `src/server` and from `dist/server`. */
const APP_FOLDER = fileURLToPath(new URL('../../dist/web/participant', import.meta.url));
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
    const { access, bytes = USUAL_BYTES } = own;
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
      await (caller ? countToken(token) : countAddress(addressOf(context)));
      context.set('caller', caller);
      await next();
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
        const result = await own.handle(call);
        if (result instanceof Response) return result;
        return result === undefined ? context.body(null, 204) : context.json(result);
      },
    );
  }
}

export function createApp(services: Services, rates: Rates): Hono<Env> {
  const app = new Hono<Env>();
  app.use(SECURE_HEADERS, async (context, next) => {
    const started = performance.now();
    await next();
    const isHashed = context.res.ok && context.req.path.startsWith('/app/assets/');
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
  addRoutes(app, services, rates);
  app.on('get', ['/', '/app'], (context) => context.redirect('/app/'));
  app.get(
    '/app/*',
    serveStatic({
      root: APP_FOLDER,
      precompressed: true,
      rewriteRequestPath: (path) => path.slice('/app'.length),
    }),
  );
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
