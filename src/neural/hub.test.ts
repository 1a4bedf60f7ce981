import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { contentsOf, folderWith } from '../../e2e/support/files.ts';
import { pretrainedFolder } from './hub.node.ts';

const WEIGHTS = 'w'.repeat(2e6);
let requests = [];
const hub = createServer(({ url }, response) => {
  requests.push(url);
  const body = url.endsWith('.json') ? '{}' : WEIGHTS;
  response.writeHead(url.startsWith('/lab/absent') ? 404 : 200, { 'content-length': body.length });
  if (url === '/lab/flaky/resolve/main/model.safetensors') response.write('w', () => response.destroy());
  else response.end(body);
});

beforeEach(async () => {
  requests = [];
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  vi.stubEnv('UNLIT_CACHE', folderWith());
});

afterEach(() => {
  hub.close().closeAllConnections();
  vi.unstubAllEnvs();
});

test('a model is downloaded once, with progress, and then comes from the cache', async () => {
  const shares = [];
  const folder = await pretrainedFolder('lab/net', { onProgress: (share) => shares.push(share) });
  expect(contentsOf(folder)).toEqual({ 'config.json': '{}', 'model.safetensors': WEIGHTS });
  expect(shares.at(-1)).toBe(1);
  expect(await pretrainedFolder('lab/net', {})).toBe(folder);
  expect(requests).toEqual(['/lab/net/resolve/main/config.json', '/lab/net/resolve/main/model.safetensors']);
});

test.each(['lab/absent', 'lab/flaky'])(
  'a failed download of %s caches nothing and says how to supply a folder',
  async (name) => {
    await expect(pretrainedFolder(name, {})).rejects.toThrow(/could not be downloaded.*--backbone <folder>/);
    expect(readdirSync(process.env.UNLIT_CACHE)).toEqual([]);
  },
);

test('with no network it says the same', async () => {
  hub.close();
  await expect(pretrainedFolder('lab/net', {})).rejects.toThrow(
    /not in the cache.*ECONNREFUSED.*--backbone <folder>/,
  );
});

test.each(['src/mistyped', '../a/b', '/a/b'])('the path %s is never sent to the hub', async (path) => {
  await expect(pretrainedFolder(path, {})).rejects.toThrow('is not a folder with config.json');
  expect(requests).toEqual([]);
});
