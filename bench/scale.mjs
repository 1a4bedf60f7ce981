// Every command on a study's files, at three sizes. BENCH_STUDIES and BENCH_SIZES choose among them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as library from '../dist/api/index.node.js';
import { flagFor } from '../dist/core/options.js';
import { unlit, WORK } from './harness.mjs';
import { STUDIES } from './scale-steps.mjs';

const CALLS = { ...library, features: library.photoFeatures };

const chosen = (variable, all) =>
  Object.entries(all).filter(([name]) => process.env[variable]?.includes(name) ?? true);

/** Of a process and its children together. */
function gigabytesOf(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const family = rows
    .map((row) => row.trim().split(/ +/).map(Number))
    .filter((row) => row.slice(0, 2).includes(pid));
  return family.reduce((total, [, , kilobytes]) => total + kilobytes / 1e6, 0);
}

async function asCommand([command, args, options = {}]) {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? flagFor(name) : [flagFor(name), String(value)],
  );
  const [program, ...rest] = unlit(command, ...args, ...flags);
  const started = performance.now();
  const child = spawn(program, rest, { stdio: ['ignore', 'ignore', 'pipe'] });
  const errors = child.stderr.toArray();
  const samples = [];
  const watch = setInterval(() => samples.push(gigabytesOf(child.pid)), 1000);
  const [code] = await once(child, 'exit');
  clearInterval(watch);
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`${command} failed:\n${(await errors).join('')}`);
  return { seconds, memory: samples.length > 1 ? `${Math.max(...samples).toFixed(2)} GB` : '' };
}

async function asCall([command, args, options = {}]) {
  const started = performance.now();
  await CALLS[command](...args, options);
  return (performance.now() - started) / 1000;
}

export async function scale() {
  for (const [kind, { sizes, steps }] of chosen('BENCH_STUDIES', STUDIES)) {
    const before = new Map();
    for (const [name, size] of chosen('BENCH_SIZES', sizes)) {
      console.log(`\n${kind}, ${name}: ${JSON.stringify(size)}`);
      const folder = join(WORK, 'scale', kind, name);
      for (const step of steps(size, (part) => join(folder, part))) {
        if (typeof step === 'function') {
          step();
          continue;
        }
        const [command] = step;
        const { seconds, memory } = await asCommand(step);
        // Only on a small input does starting a process count.
        const note =
          name === 'small'
            ? `library ${(await asCall(step)).toFixed(2)} s`
            : before.has(command) && `${(seconds / before.get(command)).toFixed(1)} times the size before`;
        before.set(command, seconds);
        console.log(
          `  ${command.padEnd(13)}${seconds.toFixed(2).padStart(8)} s  ${memory.padEnd(10)}${note || ''}`,
        );
      }
      if (!process.env.BENCH_KEEP) rmSync(folder, { recursive: true });
    }
  }
}
