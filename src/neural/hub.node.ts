import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, quote, throwIfAborted, UnlitError } from '../core/errors.ts';
import { writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { allOf } from '../core/text.ts';

const NETWORK_FILES = ['config.json', 'model.safetensors'];
const HUB_NAME = /^[A-Za-z0-9][\w.-]*\/[A-Za-z0-9][\w.-]*$/;

async function* download(
  name: string,
  file: string,
  files: string[],
  hooks: RunHooks,
): AsyncGenerator<Uint8Array> {
  try {
    const url = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${name}/resolve/main/${file}`;
    const response = await fetch(url, { signal: hooks.signal });
    if (!response.ok) throw new Error(`the hub answered ${response.status}`);
    const length = Number(response.headers.get('content-length'));
    let received = 0;
    for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
      received += piece.length;
      if (length > 1e6) hooks.onProgress?.(Math.min(1, received / length));
      yield piece;
    }
  } catch (error) {
    throwIfAborted(hooks.signal);
    throw new UnlitError(
      'bad-model',
      `${name} is not in the cache and could not be downloaded (${messageOf((error as Error).cause ?? error)}).`,
      `Put ${allOf(files)} from https://huggingface.co/${name} in a folder, and pass --backbone <folder>.`,
    );
  }
}

/** The folder of a pretrained model: `source` itself, or the cached copy of that Hugging Face model. */
export async function pretrainedFolder(
  source: string,
  hooks: RunHooks,
  extraFiles: string[] = [],
): Promise<string> {
  const files = [...NETWORK_FILES, ...extraFiles];
  const isComplete = (folder: string): boolean => files.every((file) => existsSync(join(folder, file)));
  if (isComplete(source)) return source;
  // A mistyped path must not be sent to the hub as a name.
  if (!HUB_NAME.test(source) || existsSync(source.split('/')[0])) {
    throw new UnlitError(
      'bad-model',
      `${quote(source)} is not a folder with ${allOf(files)}.`,
      'Give --backbone such a folder, or a hub name of the form owner/model.',
    );
  }
  const cache =
    process.env.UNLIT_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'unlit');
  const folder = join(cache, 'models', source);
  if (!isComplete(folder)) {
    hooks.onNote?.(`Downloading ${source} to ${folder}`);
    await writeFolder(
      folder,
      Object.fromEntries(files.map((file) => [file, download(source, file, files, hooks)])),
      hooks.signal,
    );
  }
  return folder;
}
