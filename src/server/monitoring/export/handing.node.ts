// A worker writes an export to the object store in parts, and the server that was asked sends each on as it comes.
// The parts have no address of their own, and go when the download ends.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { erasedIn } from '../../../api/admin/training-copy.node.ts';
import { SECOND } from '../../../core/time.ts';
import { readBlob } from '../../../store/blobs.node.ts';
import type { Queue } from '../../../store/queue/queue.node.ts';
import {
  checkJob,
  filesOf,
  type Handed,
  handIn,
  type JobState,
  patiently,
  takeTicket,
} from '../../../store/queue/tickets.node.ts';
import type { Store } from '../../../store/store.node.ts';
import type { Task } from '../../jobs/task.ts';
import { madeHere, type Wanted } from './child.node.ts';

const EXPORTS = 'exports';
const PART_BYTES = 4e6;
const POLL = SECOND / 4;

function keyOf(ticket: string, attempt: number, part: number): string {
  return `${filesOf(ticket)}${attempt}-${part}`;
}

async function* inParts(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let [held, size]: [Uint8Array[], number] = [[], 0];
  for await (const piece of pieces) {
    held.push(piece);
    size += piece.length;
    if (size < PART_BYTES) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(held);
}

export function exporting(store: Store): Task<Handed & { wanted: Wanted }> {
  return {
    queue: EXPORTS,
    slots: 2,
    async run({ data: { ticket, wanted }, attempt }, signal) {
      let parts = 0;
      for await (const part of inParts(madeHere(store, wanted, signal))) {
        const key = keyOf(ticket, attempt, parts++);
        await patiently(() => store.blobs.put(key, part), signal);
      }
      return { parts };
    },
  };
}

/** Aborting `ending` removes what has been made. An erasure in the study aborts it. */
export async function* madeByWorker(
  { db, blobs }: Store,
  queue: Queue,
  wanted: Wanted,
  ending: AbortController,
): AsyncGenerator<Uint8Array> {
  const { signal } = ending;
  const erased = await erasedIn(db, wanted.study);
  const checkErasures = async (): Promise<void> => {
    if ((await erasedIn(db, wanted.study)) > erased) ending.abort(new Error('Someone was erased meanwhile.'));
  };
  const ticket = await takeTicket({ queue, blobs });
  // On a timer, since a paused download asks for nothing.
  const watch = setInterval(() => checkErasures().catch(() => undefined), SECOND);
  const release = (): Promise<void> => {
    clearInterval(watch);
    return ticket.release();
  };
  signal.addEventListener('abort', release);
  try {
    const data = { ticket: ticket.id, wanted };
    await handIn(queue, EXPORTS, data, { id: randomUUID() });
    for (let [sent, attempt] = [0, 0]; ; ) {
      const [job] = await patiently(() => queue.query<JobState>('jobsOfTicket', ticket.id), signal);
      signal.throwIfAborted();
      checkJob(job);
      // Another try reads another moment, so its bytes cannot follow on.
      if (sent > 0 && job.attempt !== attempt) throw new Error('Its worker stopped half way.');
      attempt = job.attempt;
      const isDone = job.state === 'completed';
      if (isDone && sent === job.output?.parts) return;
      const part = await patiently(() => readBlob(blobs, keyOf(ticket.id, attempt, sent)), signal);
      if (part) await patiently(checkErasures, signal);
      signal.throwIfAborted();
      if (part) {
        sent++;
        yield part;
      } else if (isDone) throw new Error('A part is missing. Is --objects the same everywhere?');
      else await sleep(POLL);
    }
  } finally {
    signal.removeEventListener('abort', release);
    await release();
  }
}
