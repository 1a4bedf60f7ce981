// What a person does in the app. Each is safe on the phone when it resolves, online or not.
import type { EventKind } from '../../../core/records.ts';
import type { ParticipantState } from '../../../server/contract.ts';
import type { PhoneRecord, Settings } from '../../../trial/uploads.ts';
import { accountIn } from './account.ts';
import { applyRecords } from './apply.ts';
import { OWN, type RecordOf, type Writing, write } from './database.ts';
import { enqueue } from './outbox.ts';
import { syncSoon } from './sync.ts';

export function stamp(): Pick<PhoneRecord, 'id' | 'time'> {
  return { id: crypto.randomUUID(), time: Date.now() };
}

export async function save(change: (stores: Writing) => Promise<void>): Promise<void> {
  await write(change);
  syncSoon();
}

/** Read in the transaction that writes, so it includes what any other tab has just done. */
export async function latestState(stores: Writing): Promise<ParticipantState> {
  const { state, skew } = await accountIn(stores);
  const waiting = await stores.objectStore('outbox').index('lane').getAll('reports');
  return applyRecords(
    state,
    waiting.map(({ record }) => record),
    skew,
  );
}

/** Gives the event's id. */
export async function logEvent(event: EventKind, level?: number, millisecondsAgo = 0): Promise<string> {
  const { id, time } = stamp();
  await save((stores) =>
    enqueue(stores, { id, time: Math.round(time - millisecondsAgo), kind: 'event', event, level }),
  );
  return id;
}

export function undoEvent(target: string): Promise<void> {
  return save((stores) => enqueue(stores, { ...stamp(), kind: 'undo', target }));
}

export function changeSettings(changes: Partial<Settings>): Promise<void> {
  return save((stores) => enqueue(stores, { ...stamp(), kind: 'settings', changes }));
}

export function postpone(prompt: string): Promise<void> {
  return save(async (stores) => {
    const known = (await latestState(stores)).prompts.find(({ id }) => id === prompt);
    if (known?.postponeMinutes && !known.answered)
      await enqueue(stores, { ...stamp(), kind: 'postpone', prompt });
  });
}

export type Submission = Omit<RecordOf<'answers'>, 'id' | 'time' | 'kind'>;

/** An event has one survey, so its id follows from the event's. Any tab or device then makes the same record. */
function idAfter(event: string): string {
  return (Number.parseInt(event[0], 16) ^ 8).toString(16) + event.slice(1);
}

export function submitAnswers(submission: Submission, draftKey: string): Promise<void> {
  return save(async (stores) => {
    const { prompts, baseline } = await latestState(stores);
    const isRepeat =
      submission.survey === 'baseline'
        ? baseline !== null
        : prompts.some(({ id, answered }) => answered && id === submission.prompt);
    const own = { ...stamp(), ...(submission.event && { id: idAfter(submission.event) }) };
    const isWaiting = (await stores.objectStore('outbox').index('id').count(own.id)) > 0;
    if (!isRepeat && !isWaiting) await enqueue(stores, { ...own, kind: 'answers', ...submission });
    await stores.objectStore('drafts').delete(draftKey);
  });
}

/** Only a change on this phone counts, or two devices in different zones would overrule each other for ever. */
export function noteZone(timezone: string): Promise<void> {
  return save(async (stores) => {
    const account = await accountIn(stores);
    if (account.zone === timezone) return;
    await stores.objectStore('account').put({ ...account, zone: timezone }, OWN);
    if ((await latestState(stores)).settings.timezone !== timezone)
      await enqueue(stores, { ...stamp(), kind: 'settings', changes: { timezone } });
  });
}
