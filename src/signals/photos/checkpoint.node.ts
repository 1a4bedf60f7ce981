import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeFolder } from '../../core/output.node.ts';
import { sha256 } from '../model-folder.node.ts';

export interface Checkpoint<State> {
  load(): Promise<State | undefined>;
  save(state: State): Promise<void>;
}

/** Named by everything that decides the work, so other data or settings never pick it up. */
export function checkpointFor<State>(folder: string | undefined, work: unknown): Checkpoint<State> {
  const asHash = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value)
      ? sha256(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))
      : value;
  const name = sha256(Buffer.from(JSON.stringify(work, asHash)));
  return {
    load: async () =>
      folder && existsSync(join(folder, name)) ? deserialize(await readFile(join(folder, name))) : undefined,
    save: async (state) => (folder ? writeFolder(folder, { [name]: serialize(state) }) : undefined),
  };
}
