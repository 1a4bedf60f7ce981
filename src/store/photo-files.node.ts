import { mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Store } from './store.node.ts';

function pathOf({ folder }: Store, participant: string, id: string): string {
  return join(folder, 'photos', participant, `${id}.jpg`);
}

/** On disk when it returns, and so are the folders that lead to it. */
export async function savePhoto(
  store: Store,
  participant: string,
  id: string,
  jpeg: Uint8Array,
): Promise<void> {
  const file = pathOf(store, participant, id);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, jpeg, { flush: true, mode: 0o600 });
  // Windows cannot open a folder, and needs no such step.
  for (const folder of process.platform === 'win32'
    ? []
    : [dirname(file), dirname(dirname(file)), store.folder]) {
    const handle = await open(folder);
    await handle.sync().finally(() => handle.close());
  }
}

export function readPhoto(store: Store, participant: string, id: string): Promise<Buffer> {
  return readFile(pathOf(store, participant, id));
}

export function removePhotos({ folder }: Store, participant: string): Promise<void> {
  return rm(join(folder, 'photos', participant), { recursive: true, force: true });
}
