// Installs and builds whatever is missing or stale. It is plain JavaScript because it runs before
// any compiler exists. It prints only to stderr, so a command's own output stays clean.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function changedAt(path) {
  return existsSync(path) ? statSync(path).mtimeMs : 0;
}

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
}

// npm runs this script as `prepare` at the end of its own install.
const installing = process.env.npm_lifecycle_event === 'prepare';
if (!installing && changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // No dependency needs its install script, and onnxruntime-node's downloads CUDA files.
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}

const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
const builtAt = changedAt('dist/.built');
if (['tsconfig.json', ...sources].some((path) => changedAt(path) > builtAt)) {
  rmSync('dist', { recursive: true, force: true });
  run('npm exec --no -- tsc');
  writeFileSync('dist/.built', '');
}
