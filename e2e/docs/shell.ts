import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { ROOT } from '../support/files.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * A reader's terminal in `folder`, once they have run `setUp` in the clone. A script that ends in `unlit serve` is left
 * running until the test ends, on a free port that is shown as 8080.
 */
export function terminalIn(folder, setUp) {
  const prelude = ['set -euo pipefail', 'shopt -s expand_aliases', setUp, 'cd "$1"'];
  return async (script) => {
    const port = script.endsWith('unlit serve') && (await freePort());
    const lines = [...prelude, port ? `${script} --port ${port}` : script];
    const child = spawn('bash', ['-c', lines.join('\n'), 'bash', folder], { cwd: ROOT, detached: true });
    const closed = once(child, 'close');
    onTestFinished(async () => {
      // To the whole group, as Ctrl-C does.
      if (child.exitCode === null) process.kill(-child.pid, 'SIGINT');
      await closed;
    });
    const output = { stdout: '', stderr: '' };
    const serving = new Promise((resolve) => {
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => {
          output[name] += text;
          if (port && output.stdout.includes(`:${port}`)) resolve([0]);
        });
    });
    const [code] = await Promise.race([closed, serving]);
    return { code, stderr: output.stderr, stdout: output.stdout.replaceAll(`:${port}`, ':8080') };
  };
}
