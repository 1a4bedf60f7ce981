// What `npm pack` ships, beside links to the packages that it declares and no others. It needs no registry.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { folderWith, ROOT, read } from '../support/files.ts';
import {
  expectChunksToLoad,
  expectCommand,
  expectLibraryAndServer,
  expectTypes,
  MANIFEST,
  run,
} from './support.ts';

const project = folderWith();
const unlit = join(project, 'node_modules/unlit');

beforeAll(async () => {
  const { stdout } = await run(project, ['npm', 'pack', '--silent', '--ignore-scripts', ROOT]);
  mkdirSync(unlit, { recursive: true });
  await run(project, ['tar', '-xf', stdout.trim(), '-C', unlit, '--strip-components=1']);
  for (const name of Object.keys(MANIFEST.dependencies)) {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
  }
});

test('it holds every file that package.json names, and the licences of what is bundled', () => {
  const files = readdirSync(unlit, { recursive: true });
  const { bin, exports, imports } = MANIFEST;
  expect(files).toEqual(
    expect.arrayContaining(Object.values({ ...bin, ...exports, ...imports }).map(posix.normalize)),
  );
  expect(read(unlit, 'dist/chunks/licences.md')).toMatch(/## better-auth .*\n\n[^#]*Copyright/);
  for (const app of ['participant', 'dashboard'])
    expect(read(unlit, `dist/web/${app}/licences.md`)).toMatch(/## react .*\n\n[^#]*Copyright/);
});

test('every chunk loads with only the declared packages', () => expectChunksToLoad(project));

test('unlit/personal needs nothing but its own chunks, so it runs in a browser', () => {
  const files = new Set([join(unlit, MANIFEST.exports['./personal'])]);
  for (const file of files)
    for (const [, specifier] of read(file).matchAll(/^(?:import|export) [^;]*?"([^"]+)";/gm)) {
      expect(specifier, file).toMatch(/^\./);
      files.add(join(dirname(file), specifier));
    }
  expect(files.size).toBeGreaterThan(1);
});

test('without the native runtime the command uses Wasm, and says how to get the other', async () => {
  const said = await expectCommand(project, [join(unlit, MANIFEST.bin.unlit)]);
  expect(said).toMatch(/Wasm.*ONNXRUNTIME_NODE_INSTALL=skip/);
});

test('the library and the server work', () => expectLibraryAndServer(project));

test('a strict program compiles against it', () => expectTypes(project, 'nodenext'));

test('no page installs it by a name that is not ours on npm, and npm would not publish it', () => {
  const pages = readdirSync(unlit, { recursive: true }).filter((name) => /^(docs.*|README)\.md$/.test(name));
  expect(pages).toContain('README.md');
  for (const page of pages)
    expect(read(unlit, page), page).not.toMatch(
      /\b(npm (install|i|add|exec)|npx|(pnpm|yarn|bun) add)( (?!--no\b)-\S+)* unlit(?![-/\w])/,
    );
  expect(MANIFEST.private).toBe(true);
});
