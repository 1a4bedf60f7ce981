import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '../dist/core/numbers.js';

// Simulated studies must not reach a service that the shell has been pointed at.
Object.assign(process.env, { UNLIT_DATABASE: '', UNLIT_OBJECTS: '' });

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const WORK = here('work');
export const SHARED = here('../../shared/data');
const RUNS = Number(process.env.BENCH_RUNS ?? 5);

export function run([program, ...args], env) {
  const started = performance.now();
  const done = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 30,
  });
  if (done.status !== 0)
    throw new Error(`${program} ${args.join(' ')} failed:\n${done.error ?? done.stderr}`);
  return { seconds: (performance.now() - started) / 1000, output: done.stdout };
}

function interpreter() {
  if (process.env.BENCH_PYTHON) return process.env.BENCH_PYTHON;
  const venv = join(WORK, 'venv');
  if (!existsSync(venv)) {
    console.error(`Installing the Python peers into ${venv}`);
    mkdirSync(WORK, { recursive: true });
    run(['python3', '-m', 'venv', venv]);
  }
  run([join(venv, 'bin/pip'), 'install', '-r', here('peers/requirements.txt')]);
  return join(venv, 'bin/python');
}

let python;

export function peer(script, ...args) {
  python ??= interpreter();
  return [python, '-B', here(`peers/${script}`), ...args];
}

export function peerVersions() {
  const names = readFileSync(here('peers/requirements.txt'), 'utf8').trim().split('\n');
  const code = `from importlib.metadata import version; print(*(f'{n} {version(n)}' for n in ${JSON.stringify(names)}), sep=', ')`;
  return run([peer('')[0], '-c', code]).output.trim();
}

export function unlit(...args) {
  return [process.execPath, here('../dist/cli/main.node.js'), ...args];
}

export function script(name, ...args) {
  return [process.execPath, here(name), ...args];
}

/**
 * Times whole processes in alternation, so that a busy spell hurts them alike. The first
 * contender is Unlit. `note` picks from an output the result that shows the work was the same.
 */
export function race(
  title,
  target,
  contenders,
  { note, seconds = (done) => done.seconds, runs: rounds = RUNS },
) {
  console.log(`\n${title}`);
  const entries = Object.entries(contenders).map(([name, command]) => ({ name, command, runs: [] }));
  for (let round = 0; round < rounds; round++)
    for (const { command, runs } of entries) runs.push(run(command));
  const medians = entries.map(({ runs }) => median(runs.map(seconds)));
  entries.forEach(({ name, runs }, index) => {
    const times = runs.map(seconds);
    const spread = `${Math.min(...times).toPrecision(3)} to ${Math.max(...times).toPrecision(3)}`;
    const ratio = index === 0 ? '' : `${(medians[index] / medians[0]).toFixed(2)}x`;
    console.log(
      `  ${name.padEnd(28)}${medians[index].toPrecision(3).padStart(6)} s (${spread})  ${ratio.padEnd(7)}${note(runs[0].output)}`,
    );
  });
  const ratio = Math.min(...medians.slice(1)) / medians[0];
  console.log(
    `  ${ratio.toFixed(2)}x the fastest peer; target ${target}x: ${ratio >= target ? 'met' : 'missed'}`,
  );
}
