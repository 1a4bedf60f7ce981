import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { MINUTE, SECOND } from '../core/time.ts';
import { isUnreachable } from '../store/unreachable.ts';
import type { Rates } from './limits.node.ts';
import { Refusal } from './problems.ts';
import type { Services } from './route.ts';
import { addRoutes, type Env } from './router.node.ts';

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

export function createApp(services: Services, rates: Rates, publicUrl: string | undefined): Hono<Env> {
  const app = new Hono<Env>();
  app.use(async (context, next) => {
    const started = performance.now();
    await next();
    // With Node's adapter, `context.header` would lose the headers set before it.
    const { headers } = context.res;
    // A route that sends a page, such as a report, sets that page's policy.
    const policy = context.get('policy');
    if (policy) headers.set('content-security-policy', policy);
    const isHashed = context.res.ok && /^\/\w+\/assets\//.test(context.req.path);
    const route = context.get('route');
    headers.set(
      'cache-control',
      isHashed ? 'public, max-age=31536000, immutable' : route ? 'no-store' : 'no-cache',
    );
    // The route's pattern, since a path can hold a secret or an id.
    if (!route) return;
    const [method, status, took] = [context.req.method, context.res.status, performance.now() - started];
    services.log('request', { method, route, status, ms: Math.round(took) });
    services.meter.request(method, route, status, took);
  });
  app.use(SECURE_HEADERS);
  addRoutes(app, services, rates, publicUrl);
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
  // What `notFound` throws would skip the secure headers.
  app.all('*', () => {
    throw new Refusal('not-found', 'There is nothing at this address.');
  });
  app.onError((error, context) => {
    const {
      code,
      message,
      status,
      wait = MINUTE,
    } = error instanceof Refusal
      ? error
      : new Refusal('failed', 'The server could not do this. Try again later.');
    if (code === 'failed') services.log('error', { route: context.get('route'), error: error.message });
    const isPassing = isUnreachable(error);
    if (code === 'too-many' || isPassing) context.header('retry-after', String(Math.ceil(wait / SECOND)));
    return context.json({ code, message }, isPassing ? 503 : status);
  });
  return app;
}
