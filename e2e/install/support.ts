import { execFile } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { parseCsv, ROOT, read } from '../support/files.ts';

export const MANIFEST = JSON.parse(read(ROOT, 'package.json'));
const FIXTURES = join(ROOT, 'e2e/fixtures');

/** A user's shell has none of the checkout's tools, and nothing that `npm run` sets. */
const SHELL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache)$)|ONNX|NODE_(ENV|PATH))/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith(join('node_modules', '.bin')))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
};

export async function run(cwd, [program, ...args], env = {}) {
  return promisify(execFile)(program, args, { cwd, env: { ...SHELL, ...env } }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Checks that `unlit`, however it is started, scores a stored model as ever. Returns what it said meanwhile. */
export async function expectCommand(folder, unlit) {
  const model = join(FIXTURES, 'sensors-format-1');
  const { stdout, stderr } = await run(folder, [
    ...unlit,
    'predict',
    model,
    join(model, 'input.csv'),
    '--jobs',
    '1',
  ]);
  const expected = parseCsv(read(model, 'expected.csv'));
  expect(parseCsv(stdout).map(({ risk }) => Number(risk))).toEqual(
    expected.map(({ risk }) => expect.closeTo(Number(risk), 5)),
  );
  return stderr;
}

export async function expectChunksToLoad(project) {
  const code = `for (const name of fs.readdirSync('.')) if (name.endsWith('.js')) await import('./' + name);`;
  const chunks = join(project, 'node_modules/unlit/dist/chunks');
  expect((await run(chunks, ['node', '--input-type=module', '-e', code])).stderr).toBe('');
}

export async function expectLibraryAndServer(project) {
  cpSync(join(import.meta.dirname, 'consumer/program.mjs'), join(project, 'program.mjs'));
  mkdirSync(join(project, 'workbook'));
  await writeXlsxFile([['participant'], ['a'], ['b'], ['c']]).toFile(
    join(project, 'workbook/participants.xlsx'),
  );
  const { stdout } = await run(project, ['node', 'program.mjs', FIXTURES]);
  const scripts = [expect.stringContaining('javascript'), expect.stringContaining('javascript')];
  expect(JSON.parse(stdout)).toEqual({
    report: true,
    exported: 2,
    workbook: 3,
    apps: { app: scripts, dashboard: scripts },
    session: expect.stringContaining('HttpOnly'),
  });
}

/** Strictly, with the package's own declarations checked too, and without the browser's. */
export async function expectTypes(project, resolution) {
  cpSync(join(import.meta.dirname, 'consumer/typed.mts'), join(project, 'typed.mts'));
  const module = resolution === 'bundler' ? 'esnext' : resolution;
  const flags = `--strict --noEmit --lib es2023 --module ${module} --moduleResolution ${resolution}`;
  await run(project, [join(ROOT, 'node_modules/.bin/tsc'), ...flags.split(' '), 'typed.mts']);
}
