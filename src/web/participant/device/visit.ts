// Why the app was opened shows only in what the person does next. So a burst is stored at once, but held
// back for a few minutes, in which a log or a prompt can still give it its reason.
import { MINUTE } from '../../../core/time.ts';
import { type Waiting, write } from '../data/database.ts';
import { enqueue } from '../data/outbox.ts';
import { syncSoon } from '../data/sync.ts';
import type { Burst } from './burst.ts';

type Trigger = Burst['trigger'];

/** The length of the window that the sensors signal learns from. */
const REACH_MS = 5 * MINUTE;
/** About 100 MB. Past it motion is not stored, so that there is always room for reports. */
const MOST_WAITING_BURSTS = 2000;

let reason: { trigger: Trigger; until: number } | undefined;
let held: Pick<Burst, 'id' | 'time'>[] = [];

export function currentTrigger(): Trigger {
  return reason && reason.until > Date.now() ? reason.trigger : 'continuous';
}

export function storeBurst(burst: Burst): Promise<void> {
  held = [...held.filter(({ time }) => time > Date.now() - REACH_MS), { id: burst.id, time: burst.time }];
  return write(async (stores) => {
    const waiting = await stores.objectStore('outbox').index('lane').count('motion');
    if (waiting < MOST_WAITING_BURSTS) await enqueue(stores, burst, burst.time + REACH_MS);
  });
}

async function changeHeld(change: (burst: Burst) => Partial<Waiting>): Promise<void> {
  const ids = held.map(({ id }) => id);
  if (ids.length === 0) return;
  await write(async (stores) => {
    for (const id of ids) {
      const cursor = await stores.objectStore('outbox').index('id').openCursor(id);
      if (cursor?.value.record.kind === 'motion')
        await cursor.update({ ...cursor.value, ...change(cursor.value.record) });
    }
  }).catch(() => {});
}

/** Tags the motion of the minutes before and after now. A report outranks a prompt, as it gives the label away. */
export function explainVisit(trigger: Trigger): void {
  if (trigger !== 'report' && currentTrigger() === 'report') return;
  reason = { trigger, until: Date.now() + REACH_MS };
  void changeHeld((burst) => (burst.trigger === 'report' ? {} : { record: { ...burst, trigger } }));
}

export function endVisit(): void {
  void changeHeld(() => ({ heldUntil: undefined })).then(syncSoon);
  held = [];
}
