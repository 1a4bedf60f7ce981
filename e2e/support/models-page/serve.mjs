// The phone's models on a page of their own. It is JavaScript because the benchmark uses it too.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const HEADERS = {
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
  'content-security-policy':
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; connect-src 'self'; worker-src 'self'",
};
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

/** Builds the page into `outDir`. `folders` has each model's folder by its id. */
export async function serveModelsPage(outDir, folders) {
  const root = fileURLToPath(new URL('.', import.meta.url));
  await build({ configFile: false, root, logLevel: 'error', build: { outDir, reportCompressedSize: false } });
  const site = {
    requests: [],
    /** False stands for being offline, where the app's service worker still has the scripts. */
    downloads: true,
  };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const type = TYPES[extname(pathname)];
    site.requests.push(`${request.method} ${pathname}`);
    if (!type && !site.downloads) return response.destroy();
    const [, id, name] = pathname.match(/^\/api\/me\/models\/(.+)\/(.+)$/) ?? [];
    const body = await readFile(
      id ? join(folders[id] ?? outDir, name) : join(outDir, pathname.replace('/app/', '')),
    ).catch(() => undefined);
    return response
      .writeHead(body ? 200 : 404, { ...HEADERS, 'content-type': type ?? 'application/octet-stream' })
      .end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(site, {
    url: `http://127.0.0.1:${server.address().port}/app/index.html`,
    close: () => server.close().closeAllConnections(),
  });
}
