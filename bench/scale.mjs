// Every command on a study's files, at three sizes. BENCH_STUDIES and BENCH_SIZES choose among them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as library from '../dist/api/index.node.js';
import { sum } from '../dist/core/numbers.js';
import { flagFor } from '../dist/core/options.js';
import { unlit, WORK } from './harness.mjs';
import { STUDIES } from './scale-steps.mjs';

const CALLS = { ...library, features: library.photoFeatures };

const chosen = (variable, all) =>
  Object.entries(all).filter(([name]) => process.env[variable]?.includes(name) ?? true);

/** The memory and processor time of a process and each of its children. */
function familyOf(root) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,time='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/ +/))
    .filter((row) => row.slice(0, 2).includes(String(root)))
    .map(([pid, , kilobytes, time]) => ({
      pid,
      gigabytes: kilobytes / 1e6,
      seconds: time.split(':').reduce((total, part) => 60 * total + Number(part), 0),
    }));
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
  const watch = setInterval(() => samples.push(familyOf(child.pid)), 1000);
  const [code] = await once(child, 'exit');
  clearInterval(watch);
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`${command} failed:\n${(await errors).join('')}`);
  if (samples.length < 3) return { seconds, usage: '' };
  const peak = Math.max(...samples.map((family) => sum(family.map(({ gigabytes }) => gigabytes))));
  const busy = sum([...new Map(samples.flat().map((own) => [own.pid, own.seconds])).values()]);
  return { seconds, usage: `${busy.toFixed(0)} processor seconds, ${peak.toFixed(2)} GB` };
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
        const { seconds, usage } = await asCommand(step);
        // Only on a small input does starting a process count.
        const note =
          name === 'small'
            ? `library ${(await asCall(step)).toFixed(2)} s`
            : before.has(command) && `${(seconds / before.get(command)).toFixed(1)} times the size before`;
        before.set(command, seconds);
        console.log(
          `  ${command.padEnd(13)}${seconds.toFixed(2).padStart(8)} s  ${usage.padEnd(34)}${note || ''}`,
        );
      }
      if (!process.env.BENCH_KEEP) rmSync(folder, { recursive: true });
    }
  }
}
