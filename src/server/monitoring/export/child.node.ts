import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import type { Blinding } from '../../../store/export/tables.ts';
import type { Writing } from '../../../store/export/writing.node.ts';
import type { Location } from '../../../store/options.ts';
import { sweepScratch } from '../../../store/scratch.node.ts';
import type { Store } from '../../../store/store.node.ts';

export interface Wanted extends Pick<Writing, 'format'> {
  study: string;
  now: number;
  blinded: Blinding;
  /** This one alone, as Parquet. Without it the whole study is zipped. */
  table?: string;
}

export interface Order extends Wanted {
  location: Location;
}

/** An export's bytes, from a child process. It throws unless they were all of it. */
export async function* madeHere(
  store: Store,
  wanted: Wanted,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  signal.throwIfAborted();
  const order: Order = { ...wanted, location: store.location };
  const script = createRequire(import.meta.url).resolve('#export-worker');
  const child = spawn(process.execPath, [script]);
  // As an argument, its passwords would show in a list of processes. A child that fails says why below.
  child.stdin.on('error', () => undefined).end(JSON.stringify(order));
  const stop = (): void => {
    child.kill();
    child.stdout.destroy();
  };
  signal.addEventListener('abort', stop);
  const failure = Promise.all([once(child, 'close'), text(child.stderr)])
    .then(([[code], message]) => (code === 0 ? undefined : message || 'It was stopped.'))
    .finally(() => sweepScratch(store))
    .catch(String);
  try {
    yield* child.stdout;
    const error = await failure;
    if (error !== undefined) throw new Error(error);
  } finally {
    stop();
  }
}
