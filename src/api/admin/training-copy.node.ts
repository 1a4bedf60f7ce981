// Training reads a private copy of the study, inside the data folder, which lasts only as long as the run.
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UnlitError } from '../../core/errors.ts';
import { writeFolder } from '../../core/output.node.ts';
import { isoTime } from '../../core/time.ts';
import { studyFiles } from '../../store/export/writing.node.ts';
import { type Person, peopleIn } from '../../store/participants.ts';
import type { VersionedKind } from '../../store/schema/training.ts';
import { inSnapshot, type Store } from '../../store/store.node.ts';
import type { Db } from '../../store/tables.ts';

/** The files of an export that each kind learns from. */
const NEEDED: Record<VersionedKind, RegExp> = {
  risk: /^(?!log\/)/,
  sensors: /^(study|participants|timezones|events|surveys|sensors)\./,
  photos: /^(study|participants|timezones|events|surveys|photo)/,
  posts: /^(study|posts|authors|visits)\./,
};

const LEARNED_FROM = { sensors: 'motion readings', photos: 'photos', posts: 'forum posts' };

function lacks(what: string): never {
  throw new UnlitError('not-enough-data', `The study has no ${what} yet.`, 'Train once it has some.');
}

export function workFolder({ folder }: Store, name = ''): string {
  return join(folder, 'training', name);
}

/** The name of a folder for a run outside the server, which tells whether that run still lives. */
export const ownPrefix = (): string => `process-${process.pid}-`;

function isInUse(name: string): boolean {
  const pid = /^process-(\d+)-/.exec(name)?.[1];
  try {
    return pid !== undefined && process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** Removes what killed runs left behind. The server calls it while it has no job running. */
export async function sweepWork(store: Store): Promise<void> {
  for (const name of await readdir(workFolder(store)).catch(() => []))
    if (!isInUse(name)) await rm(workFolder(store, name), { recursive: true, force: true, maxRetries: 3 });
}

export async function erasedIn(db: Db, study: string): Promise<number> {
  const row = await db
    .selectFrom('studies')
    .select('erased')
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  return row.erased;
}

/** When each person was scored, and nothing of what was then done: a report cannot unblind what it never saw. */
async function* decisionPoints(db: Db, people: readonly Person[]): AsyncGenerator<string> {
  yield 'participant,time,reason\n';
  for (const { id } of people) {
    const rows = await db
      .selectFrom('decisions')
      .select(['time', 'reason'])
      .where('participant', '=', id)
      .orderBy('due')
      .execute();
    yield rows.map(({ time, reason }) => `${[id, isoTime(time), reason]}\n`).join('');
  }
}

/** Writes a blinded export of one moment. It gives who is in it, and how many had been erased by then. */
export async function copyForTraining(
  store: Store,
  study: string,
  kind: VersionedKind,
  out: string,
  signal: AbortSignal | undefined,
): Promise<{ ids: string[]; erased: number }> {
  return inSnapshot(store, async (snapshot) => {
    const { db } = snapshot;
    const people = await peopleIn(db, study);
    const files = await studyFiles(snapshot, study, people, true);
    const needed = Object.entries(files).filter(([name]) => NEEDED[kind].test(name));
    if (people.length === 0 && kind !== 'posts') lacks('participants');
    if (kind !== 'risk' && !needed.some(([name]) => name.startsWith(`${kind}.`))) lacks(LEARNED_FROM[kind]);
    const decided = db.selectFrom('decisions').select('due').where('study', '=', study).limit(1);
    if (kind === 'risk' && (await decided.executeTakeFirst()))
      needed.push(['decisions.csv', decisionPoints(db, people)]);
    await writeFolder(out, Object.fromEntries(needed), signal);
    return { ids: people.map(({ id }) => id), erased: await erasedIn(db, study) };
  });
}
