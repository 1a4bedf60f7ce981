import { messageOf } from '../../../core/errors.ts';
import { MINUTE } from '../../../core/time.ts';
import { Refusal } from '../../problems.ts';
import type { StaffCall } from '../subject.node.ts';
import { madeHere, type Wanted } from './child.node.ts';
import { madeByWorker } from './handing.node.ts';

const MOST_AT_ONCE = 3;
/** A paused download would keep its moment, with anyone erased since, on disk for ever. */
const LONGEST_STALL = 10 * MINUTE;

let running = 0;

export function checkRoom(): void {
  if (running >= MOST_AT_ONCE)
    throw new Refusal('too-many', `${MOST_AT_ONCE} exports are under way. Try again when one has finished.`);
}

/** If the export fails the download breaks off, so that a part is never taken for the whole. */
export async function* exportedBytes(
  { store, queue, params, now, log, request }: StaffCall,
  choice: Pick<Wanted, 'blinded' | 'format' | 'table'>,
): AsyncGenerator<Uint8Array> {
  const wanted: Wanted = { ...choice, study: params.study, now: now() };
  const ending = new AbortController();
  const end = (): void => ending.abort();
  running++;
  ending.signal.addEventListener('abort', () => running--);
  request.signal.addEventListener('abort', end);
  let stall: NodeJS.Timeout | undefined;
  try {
    const pieces =
      queue && (await queue.survey()).hasWorkers
        ? madeByWorker(store, queue, wanted, ending)
        : madeHere(store, wanted, ending.signal);
    for await (const piece of pieces) {
      stall = setTimeout(end, LONGEST_STALL);
      yield piece;
      clearTimeout(stall);
    }
  } catch (error) {
    if (!request.signal.aborted) log('error', { job: 'export', error: messageOf(error) });
    throw new Error('The export failed.');
  } finally {
    clearTimeout(stall);
    end();
  }
}
