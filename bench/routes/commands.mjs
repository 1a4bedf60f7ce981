// Whole processes, with their peak memory. Two run at a time, a core each, to keep the benchmark short.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { run, unlit } from '../harness.mjs';

const TELL_PEAK = `data:text/javascript,process.on('exit', () => process.send || console.log(process.resourceUsage().maxRSS))`;

async function measure(...args) {
  const [[node, ...rest], started] = [unlit(...args), performance.now()];
  const { stdout } = await promisify(execFile)(node, ['--import', TELL_PEAK, ...rest]);
  return { ms: performance.now() - started, megabytes: Number(stdout.trim().split('\n').at(-1)) / 1024 };
}

/** Until its first answer. */
async function start(data) {
  const [program, ...args] = unlit('serve', '--data', data, '--port', '0');
  const started = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  try {
    for await (const text of child.stdout.iterator({ destroyOnReturn: false })) {
      const [url] = /http:\/\/[\w.]+:\d+/.exec(text) ?? [];
      if (url && (await fetch(`${url}/api/health`)).ok) return { ms: performance.now() - started };
    }
    throw new Error('The server did not start.');
  } finally {
    // By the real clock it has years of points to catch up on.
    child.kill('SIGKILL');
    await ended;
  }
}

export async function timeCommands(data, folder, note) {
  const [csv, parquet, key, file, restored] = ['csv', 'parquet', 'key', 'backup', 'restored'].map((name) =>
    join(folder, name),
  );
  run(unlit('backup-key', '--data', data, '--out', key));
  async function exporting() {
    note('export', await measure('export', '--data', data, '--out', csv));
    note(
      'export --format parquet',
      await measure('export', '--data', data, '--out', parquet, '--format', 'parquet'),
    );
    note('replay', await measure('replay', csv, '--jobs', '1'));
  }
  async function restoring() {
    note('backup', await measure('backup', '--data', data, '--out', file));
    note('restore', await measure('restore', file, '--data', restored, '--key', key));
  }
  await Promise.all([exporting(), restoring()]);
  note('serve', await start(restored));
}
