// Installs and builds whatever is missing or stale. It is plain JavaScript because it runs before
// any compiler exists. It prints only to stderr, so a command's own output stays clean.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

async function run(...commands) {
  const env = { ...process.env, PATH: resolve('node_modules/.bin') + delimiter + process.env.PATH };
  const ends = commands.map((command) =>
    once(spawn(command, { env, shell: true, stdio: ['ignore', 2, 2] }), 'exit'),
  );
  if ((await Promise.all(ends)).some(([status]) => status !== 0)) process.exit(1);
}

function isBuilt() {
  const builtAt = changedAt('dist/.built');
  const settings = [
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'tsconfig.build.json',
    'vite.config.mjs',
  ];
  const sources = readdirSync('src', { recursive: true }).map((name) => `src/${name}`);
  return [...settings, ...sources].every((path) => changedAt(path) <= builtAt);
}

function isInstalled() {
  // Through a link, `npm ci` would empty a folder that other checkouts use.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const hasTools = existsSync('node_modules/vite');
  // npm runs this script at the end of its own install, and before it packs. Then only the build matters.
  if (process.env.npm_lifecycle_event === 'prepare') return hasTools || isBuilt();
  // An older npm drops the native runtime, without a word, when its script cannot download CUDA files.
  const isWhole = hasTools && existsSync('node_modules/onnxruntime-node');
  return isWhole && changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
}

// To build a git dependency npm starts a second install, which inherits --global and overwrites the first.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'npm cannot install Unlit globally from git. Run `npm pack` in a clone, and install that file.',
  );
  process.exit(1);
}

// No dependency needs its install script. The other flags undo what a calling npm may hand down.
if (!isInstalled())
  await run(
    'npm ci --ignore-scripts --include=dev --include=optional --no-global --no-dry-run --no-audit --no-fund',
  );

if (!isBuilt()) {
  rmSync('dist', { recursive: true, force: true });
  await run(
    'tsc -p tsconfig.build.json && vite build --mode node',
    'vite build --mode participant',
    'vite build --mode dashboard',
  );
  chmodSync('dist/cli/main.node.js', 0o755);
  writeFileSync('dist/.built', '');
}
