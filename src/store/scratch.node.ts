// Working files stay inside the private data folder, and are named after the process that needs them.
import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Store } from './store.node.ts';

function rootOf({ folder }: Store): string {
  return resolve(folder, 'scratch');
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function isLeftOver(path: string, pid: number): Promise<boolean> {
  if (pid !== process.pid) return !isRunning(pid);
  // In a container, a process has the same id each time it starts.
  return stat(path).then(
    ({ mtimeMs }) => mtimeMs < performance.timeOrigin,
    () => false,
  );
}

/** Removes what killed processes left behind. */
export async function sweepScratch(store: Store): Promise<void> {
  for (const name of await readdir(rootOf(store)).catch(() => []))
    if (await isLeftOver(join(rootOf(store), name), Number.parseInt(name, 10)))
      await rm(join(rootOf(store), name), { recursive: true, force: true });
}

/** An empty folder, for the caller to remove. */
export async function newScratch(store: Store): Promise<string> {
  await mkdir(rootOf(store), { recursive: true, mode: 0o700 });
  await sweepScratch(store);
  return mkdtemp(join(rootOf(store), `${process.pid}-`));
}
