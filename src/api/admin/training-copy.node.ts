// The copy of a study that training reads. A report cannot unblind what it never saw.
import { UnlitError } from '../../core/errors.ts';
import { writeFolder } from '../../core/output.node.ts';
import { isoTime } from '../../core/time.ts';
import { studyFiles } from '../../store/export/writing.node.ts';
import { type Person, peopleIn } from '../../store/participants.ts';
import type { VersionedKind } from '../../store/schema/training.ts';
import { inSnapshot, type Store } from '../../store/store.node.ts';
import type { Db } from '../../store/tables.ts';

/** The files of an export that each kind learns from, and the one without which it cannot. */
const NEEDS: Record<VersionedKind, { files: RegExp; main: string; what: string }> = {
  risk: { files: /^(?!log\/)/, main: 'participants.csv', what: 'participants' },
  sensors: {
    files: /^(study|participants|timezones|events|surveys|sensors)\./,
    main: 'sensors.csv',
    what: 'motion readings',
  },
  photos: {
    files: /^(study|participants|timezones|events|surveys|photo)/,
    main: 'photos.csv',
    what: 'photos',
  },
  posts: { files: /^(study|posts|authors)\./, main: 'posts.csv', what: 'forum posts' },
};

export async function erasedIn(db: Db, study: string): Promise<number> {
  const row = await db
    .selectFrom('studies')
    .select('erased')
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  return row.erased;
}

/** When each person was scored, with nothing of their arm or of what was then done. */
async function* decisionPoints(db: Db, people: readonly Person[]): AsyncGenerator<string> {
  yield 'participant,time,reason\n';
  for (const { id } of people) {
    const rows = await db
      .selectFrom('decisions')
      .select(['time', 'reason'])
      .where('participant', '=', id)
      .orderBy('due')
      .execute();
    yield rows
      .map(({ time, reason }) => `${[id, isoTime(time), reason === 'control_arm' ? '' : reason]}\n`)
      .join('');
  }
}

/** Writes a blinded export of one moment. It gives who is in it, and how many had been erased by then. */
export function copyForTraining(
  store: Store,
  { study, kind }: { study: string; kind: VersionedKind },
  out: string,
  { now, signal }: { now: number; signal?: AbortSignal },
): Promise<{ ids: string[]; erased: number }> {
  const needs = NEEDS[kind];
  return inSnapshot(store, async (snapshot) => {
    const { db } = snapshot;
    const people = await peopleIn(db, study);
    const files = await studyFiles(snapshot, study, people, true, { now });
    if (!files[needs.main] || (kind === 'risk' && people.length === 0))
      throw new UnlitError(
        'not-enough-data',
        `The study has no ${needs.what} yet.`,
        'Train once it has some.',
      );
    const decided = db.selectFrom('decisions').select('due').where('study', '=', study).limit(1);
    if (await decided.executeTakeFirst()) files['decisions.csv'] = decisionPoints(db, people);
    const needed = Object.entries(files).filter(([name]) => needs.files.test(name));
    await writeFolder(out, Object.fromEntries(needed), signal);
    return { ids: people.map(({ id }) => id), erased: await erasedIn(db, study) };
  });
}
