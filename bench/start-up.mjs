import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../dist/core/numbers.js';
import { here, run, unlit, WORK } from './harness.mjs';

const ROUNDS = 11;
const HELP_TARGET_MS = 150;

const fixture = (...path) => here(join('../e2e/fixtures', ...path));
const node = (code) => [process.execPath, '--input-type=module', '-e', code];
const whole = (command) => () => run(command).seconds;

async function untilServing(data) {
  const [program, ...args] = unlit('serve', '--data', data, '--port', '0');
  const started = performance.now();
  const server = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(server.stdout, 'data');
  const seconds = (performance.now() - started) / 1000;
  server.kill();
  await once(server, 'exit');
  return seconds;
}

/** The inputs are tiny, so nearly all of each time is loading. */
export async function startUp() {
  const data = join(WORK, 'start-up');
  rmSync(data, { recursive: true, force: true });
  await untilServing(data);
  const predict = (signal, input) => whole(unlit('predict', fixture(signal), fixture(signal, input)));
  const timings = Object.entries({
    'Node alone': whole(node('')),
    'Node and Commander': whole(node("import 'commander'")),
    'unlit --help': whole(unlit('--help')),
    'npm run -s unlit -- --help': whole(['npm', 'run', '-s', 'unlit', '--', '--help']),
    "import 'unlit'": whole(node("import 'unlit'")),
    "import 'unlit/server'": whole(node("import 'unlit/server'")),
    'unlit check': whole(unlit('check', fixture('risk-format-1/input'))),
    'unlit predict, sensors': predict('sensors-format-1', 'input.csv'),
    'unlit predict, photos': predict('photos-format-1', 'input'),
    'unlit serve, until it listens': () => untilServing(data),
  }).map(([name, time]) => ({ name, time, times: [] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const { time, times } of timings) times.push(1000 * (await time()));

  console.log(`\nStarting up: the median of ${ROUNDS} runs`);
  for (const { name, times } of timings) {
    const ms = median(times);
    const verdict = `  target ${HELP_TARGET_MS} ms: ${ms < HELP_TARGET_MS ? 'met' : 'missed'}`;
    console.log(
      `  ${name.padEnd(32)}${ms.toFixed(0).padStart(4)} ms${name === 'unlit --help' ? verdict : ''}`,
    );
  }
}
