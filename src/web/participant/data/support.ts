// What a person does with support. Like any report, each is safe on the phone when it resolves.
import type { RecordOf } from './database.ts';
import { enqueue } from './outbox.ts';
import { latestState, save, stamp } from './reports.ts';

/** 0 minutes resumes. */
export function pause(minutes: number, why: RecordOf<'pause'>['why']): Promise<void> {
  return save((stores) => enqueue(stores, { ...stamp(), kind: 'pause', minutes, why }));
}

export function noteAsked(id: string, message: string): Promise<void> {
  return save((stores) =>
    enqueue(stores, { ...stamp(), id, kind: 'support', action: 'asked', support: id, message }),
  );
}

export function openSupport(support: string): Promise<void> {
  return save(async (stores) => {
    const sent = (await latestState(stores)).support?.sent.find(({ id }) => id === support);
    if (!sent?.opened) await enqueue(stores, { ...stamp(), kind: 'support', action: 'opened', support });
  });
}

export function rateSupport(support: string, helped: boolean): Promise<void> {
  return save(async (stores) => {
    const sent = (await latestState(stores)).support?.sent.find(({ id }) => id === support);
    if (typeof sent?.helped !== 'boolean')
      await enqueue(stores, { ...stamp(), kind: 'support', action: 'rated', support, helped });
  });
}
