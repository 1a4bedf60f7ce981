// Real installs of the last commit, with the Node and npm that are running: `npm run test:install`.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/files.ts';
import { expectChunksToLoad, expectCommand, expectLibraryAndServer, expectTypes, run } from './support.ts';

const SKIP = { ONNXRUNTIME_NODE_INSTALL: 'skip' };
const UNLIT = ['npx', '--no', '--', 'unlit'];
const NATIVE = 'ONNX Runtime: native';

describe.runIf(process.env.UNLIT_INSTALL === 'full')('installing', () => {
  // Only the registry can be reached: onnxruntime-node's script is sent to a proxy that refuses it.
  let downloads = 0;
  const proxy = createServer((socket) => {
    downloads++;
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });

  async function npm(folder, args, env) {
    const started = performance.now();
    const refusing = { GLOBAL_AGENT_HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` };
    const done = await run(folder, ['npm', ...args], { ...refusing, ...env });
    const size = (await run(folder, ['du', '-sm'])).stdout.split('\t')[0];
    console.log(`npm ${args.join(' ')}: ${Math.round((performance.now() - started) / 1000)} s, ${size} MB`);
    return done;
  }

  async function freshClone() {
    const folder = folderWith();
    await run(folder, ['git', 'clone', '--quiet', ROOT, '.']);
    return folder;
  }

  async function expectPlainInstall(...args) {
    const project = folderWith();
    downloads = 0;
    await npm(project, ['install', ...args]);
    // From npm 12 on, the script is not run, so nothing fails and nothing is dropped.
    expect(await expectCommand(project, UNLIT)).toContain(downloads > 0 ? 'ONNX Runtime: Wasm' : NATIVE);
    await expectChunksToLoad(project);
    await expectLibraryAndServer(project);
    for (const resolution of ['nodenext', 'bundler']) await expectTypes(project, resolution);
    return project;
  }

  beforeAll(() => once(proxy.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void proxy.close());

  describe('from a tarball that is packed in a fresh clone', () => {
    let tarball;
    beforeAll(async () => {
      const clone = await freshClone();
      tarball = join(clone, (await npm(clone, ['pack', '--silent'])).stdout.trim());
    });

    test('plainly, and then again for the native runtime', async () => {
      const project = await expectPlainInstall(tarball);
      await npm(project, ['install', tarball], SKIP);
      expect(await expectCommand(project, UNLIT)).toContain(NATIVE);
    });

    test('globally', async () => {
      const prefix = folderWith();
      await npm(prefix, ['install', '--global', '--prefix', prefix, tarball], SKIP);
      expect(await expectCommand(folderWith(), [join(prefix, 'bin/unlit')])).toContain(NATIVE);
    });
  });

  test('plainly from a git URL', async () => {
    await expectPlainInstall('--allow-git=root', `git+${pathToFileURL(await freshClone())}`);
  });

  test('globally from a git URL, which npm cannot do, says what to do instead', async () => {
    const prefix = folderWith();
    const args = [
      'install',
      '--global',
      '--prefix',
      prefix,
      '--allow-git=root',
      `git+${pathToFileURL(await freshClone())}`,
    ];
    await expect(npm(prefix, args, SKIP)).rejects.toThrow('Run `npm pack` in a clone');
  });

  test('in a clone, which then runs the command on the native runtime', async () => {
    const clone = await freshClone();
    await npm(clone, ['install']);
    expect(await expectCommand(clone, ['npm', 'run', '-s', 'unlit', '--'])).toContain(NATIVE);
  });
});
