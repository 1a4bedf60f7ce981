import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { MINUTE } from '../../../core/time.ts';
import type { Blinding } from '../../../store/export/tables.ts';
import type { Writing } from '../../../store/export/writing.node.ts';
import type { Location } from '../../../store/options.ts';
import { sweepScratch } from '../../../store/scratch.node.ts';
import { Refusal } from '../../problems.ts';
import type { StaffCall } from '../subject.node.ts';

export interface Order extends Pick<Writing, 'format'> {
  location: Location;
  study: string;
  now: number;
  blinded: Blinding;
  /** This one alone, as Parquet. Without it the whole study is zipped. */
  table?: string;
}

export const MOST_AT_ONCE = 3;
/** A paused download would keep its moment, with anyone erased since, on disk for ever. */
const LONGEST_STALL = 10 * MINUTE;

let running = 0;

export function checkRoom(): void {
  if (running >= MOST_AT_ONCE)
    throw new Refusal('too-many', `${MOST_AT_ONCE} exports are under way. Try again when one has finished.`);
}

/** If the export fails the download breaks off, so that a part is never taken for the whole. */
export async function* exportedBytes(
  { store, params, now, log, request }: StaffCall,
  wanted: Pick<Order, 'blinded' | 'format' | 'table'>,
): AsyncGenerator<Uint8Array> {
  const order: Order = { ...wanted, location: store.location, study: params.study, now: now() };
  const script = createRequire(import.meta.url).resolve('#export-worker');
  const child = spawn(process.execPath, [script]);
  // As an argument, its passwords would show in a list of processes. A child that fails says why below.
  child.stdin.on('error', () => undefined).end(JSON.stringify(order));
  const stop = (): void => {
    child.kill();
    child.stdout.destroy();
  };
  running++;
  request.signal.addEventListener('abort', stop);
  const failure = Promise.all([once(child, 'close'), text(child.stderr)])
    .then(([[code], message]) => (code === 0 ? undefined : message || 'It was stopped.'))
    .finally(() => {
      running--;
      return sweepScratch(store);
    })
    .catch(String);
  let stall: NodeJS.Timeout | undefined;
  try {
    for await (const piece of child.stdout) {
      stall = setTimeout(stop, LONGEST_STALL);
      yield piece;
      clearTimeout(stall);
    }
    const error = await failure;
    if (error === undefined) return;
    log('error', { job: 'export', error });
    throw new Error('The export failed.');
  } finally {
    clearTimeout(stall);
    stop();
  }
}
