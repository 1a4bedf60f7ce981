import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { access, constants, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf, throwIfAborted, UnlitError } from './errors.ts';

/** `null` removes the file of that name that an earlier run left. */
type Content = string | Uint8Array | Iterable<string> | AsyncIterable<Uint8Array | string> | null;

/** By path within the folder. */
export type Files = Record<string, Content>;

/** Each is written before the next is asked for, so what follows may depend on it. */
export type FilesInTurn = Generator<[name: string, content: Content]>;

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

/** Lends `work` a private folder on the disk that `folder` is on, and removes it afterwards. */
export async function withScratch<T>(folder: string, work: (scratch: string) => Promise<T>): Promise<T> {
  let scratch: string | undefined;
  try {
    scratch = await mkdtemp(join(nearestExisting(resolve(folder)), '.unlit-'));
    return await work(scratch);
  } catch (error) {
    throw error instanceof UnlitError ? error : cannotWrite(folder, messageOf(error));
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

/** Synchronous, so that no signal handler runs between two renames. */
function publish(staged: string, folder: string, names: string[]): void {
  const blocked = names.find((name) =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
  );
  if (blocked) throw new Error(`${blocked} is a folder`);
  for (const name of names) {
    if (existsSync(join(staged, name))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      renameSync(join(staged, name), join(folder, name));
    } else rmSync(join(folder, name), { force: true });
  }
}

/**
 * Writes all the files or none. They are staged on the same disk and moved into place once
 * complete; anything else in the folder is left alone. A new folder is private to its owner.
 */
export async function writeFolder(
  folder: string,
  files: Files | FilesInTurn,
  signal?: AbortSignal,
): Promise<void> {
  const target = resolve(folder);
  await withScratch(folder, async (staged) => {
    const names: string[] = [];
    for (const [name, content] of Symbol.iterator in files ? files : Object.entries(files)) {
      names.push(name);
      if (content === null) continue;
      await mkdir(dirname(join(staged, name)), { recursive: true });
      const source = Readable.from(content instanceof Uint8Array ? [content] : content);
      const file = createWriteStream(join(staged, name), { flush: true, mode: 0o600 });
      await pipeline(source, file, { signal });
    }
    throwIfAborted(signal);
    if (existsSync(target)) publish(staged, target, names);
    else {
      await mkdir(dirname(target), { recursive: true });
      renameSync(staged, target);
    }
  }).catch((error: unknown) => {
    throwIfAborted(signal);
    throw error;
  });
}
