import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './files.ts';

export function startNode(args, env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, cwd: ROOT });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return { child, done: new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output }))) };
}

export function startUnlit(args, env) {
  return startNode([join(ROOT, 'dist/cli/main.node.js'), ...args], env);
}

export function unlit(...args) {
  return startUnlit(args).done;
}
