import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { access, constants, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf, throwIfAborted, UnlitError } from './errors.ts';

/** By path within the folder. `null` removes the file of that name that an earlier run left. */
export type Files = Record<
  string,
  string | Uint8Array | Iterable<string> | AsyncIterable<Uint8Array | string> | null
>;

function cannotWrite(folder: string, reason: string): UnlitError {
  const remedy = 'Give --out a folder that you can write to and that has room.';
  return new UnlitError('bad-output', `Cannot write here (${reason}).`, remedy, { file: folder });
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** Call this before long work, so that a bad destination fails at once. */
export async function checkWritable(folder: string): Promise<void> {
  const existing = nearestExisting(resolve(folder));
  if (!statSync(existing).isDirectory()) throw cannotWrite(folder, `${existing} is a file`);
  await access(existing, constants.W_OK).catch((error: unknown) => {
    throw cannotWrite(folder, messageOf(error));
  });
}

/** Synchronous, so that no signal handler runs between two renames. */
function publish(staged: string, folder: string, files: Files): void {
  const names = Object.keys(files);
  const blocked = names.find((name) =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
  );
  if (blocked) throw new Error(`${blocked} is a folder`);
  for (const name of names) {
    if (files[name] === null) rmSync(join(folder, name), { force: true });
    else {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      renameSync(join(staged, name), join(folder, name));
    }
  }
}

/**
 * Writes all the files or none. They are staged on the same disk and moved into place once
 * complete; anything else in the folder is left alone. A new folder is private to its owner.
 */
export async function writeFolder(folder: string, files: Files, signal?: AbortSignal): Promise<void> {
  const target = resolve(folder);
  let staged: string | undefined;
  try {
    staged = await mkdtemp(join(nearestExisting(target), '.unlit-'));
    for (const name of Object.keys(files)) {
      const content = files[name];
      if (content === null) continue;
      await mkdir(dirname(join(staged, name)), { recursive: true });
      const source = Readable.from(content instanceof Uint8Array ? [content] : content);
      const file = createWriteStream(join(staged, name), { flush: true, mode: 0o600 });
      await pipeline(source, file, { signal });
    }
    throwIfAborted(signal);
    if (existsSync(target)) publish(staged, target, files);
    else {
      await mkdir(dirname(target), { recursive: true });
      renameSync(staged, target);
    }
  } catch (error) {
    throwIfAborted(signal);
    throw error instanceof UnlitError ? error : cannotWrite(folder, messageOf(error));
  } finally {
    if (staged) await rm(staged, { recursive: true, force: true });
  }
}
