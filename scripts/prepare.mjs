// Installs and builds whatever is missing or stale. It is plain JavaScript because it runs before
// any compiler exists. It prints only to stderr, so a command's own output stays clean.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function changedAt(path) {
  return existsSync(path) ? statSync(path).mtimeMs : 0;
}

async function run(...commands) {
  const ends = commands.map((command) =>
    once(spawn(command, { shell: true, stdio: ['ignore', 2, 2] }), 'exit'),
  );
  if ((await Promise.all(ends)).some(([status]) => status !== 0)) process.exit(1);
}

// npm runs this script as `prepare` at the end of its own install.
const installing = process.env.npm_lifecycle_event === 'prepare';
// Through a link, `npm ci` would empty a folder that other checkouts use.
const isLinked = lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink();
if (
  !installing &&
  !isLinked &&
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
) {
  // No dependency needs its install script, and onnxruntime-node's downloads CUDA files.
  await run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}

const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
const builtAt = changedAt('dist/.built');
if (
  ['tsconfig.json', 'tsconfig.build.json', 'vite.config.mjs', ...sources].some(
    (path) => changedAt(path) > builtAt,
  )
) {
  rmSync('dist', { recursive: true, force: true });
  await run(
    'npm exec --no -- tsc -p tsconfig.build.json',
    'npm exec --no -- vite build',
    'npm exec --no -- vite build --mode dashboard',
  );
  writeFileSync('dist/.built', '');
}
