// The queue of training jobs. One runs at a time, whatever its study.
import { randomUUID } from 'node:crypto';
import type { Updateable } from 'kysely';
import { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { audit } from './audit.node.ts';
import { JOB_STATES, type JobState, MODEL_KINDS, STAGES } from './schema/training.ts';
import type { Db, Tables } from './tables.ts';

export type JobRow = Tables['training_jobs'];

export const trainingJob = z.object({
  id: z.string(),
  kind: z.enum(MODEL_KINDS),
  actor: z.string(),
  state: z.enum(JOB_STATES),
  /** How many jobs, of any study, must end before this one starts. */
  ahead: z.int(),
  created: z.number(),
  started: z.number().nullable(),
  ended: z.number().nullable(),
  stage: z.enum(STAGES).nullable(),
  /** The share of that stage that is done. */
  progress: z.number(),
  notes: z.array(z.string()),
  problem: z.string().nullable(),
  remedy: z.string().nullable(),
  /** The version that it made. */
  version: z.int().nullable(),
});

export type TrainingJob = z.output<typeof trainingJob>;

const UNFINISHED: JobState[] = ['queued', 'running'];
const LISTED = 20;

/** The first is running, or is next. */
export function unfinishedJobs(db: Db): Promise<JobRow[]> {
  return db
    .selectFrom('training_jobs')
    .selectAll()
    .where('state', 'in', UNFINISHED)
    .orderBy('place')
    .execute();
}

/** The latest, newest first. */
export async function jobsOf(db: Db, study: string): Promise<TrainingJob[]> {
  const queue = (await unfinishedJobs(db)).map(({ id }) => id);
  const rows = await db
    .selectFrom('training_jobs')
    .selectAll()
    .where('study', '=', study)
    .orderBy('place', 'desc')
    .limit(LISTED)
    .execute();
  return rows.map((row) =>
    trainingJob.parse({ ...row, notes: JSON.parse(row.notes), ahead: Math.max(0, queue.indexOf(row.id)) }),
  );
}

/** `db` is a transaction. */
export async function queueJob(
  db: Db,
  { options, ...job }: Pick<JobRow, 'study' | 'kind' | 'actor' | 'created'> & { options: object },
): Promise<string> {
  if ((await unfinishedJobs(db)).some(({ study, kind }) => study === job.study && kind === job.kind))
    throw new UnlitError(
      'bad-input',
      `A ${job.kind} model is already being trained for this study.`,
      'Wait for it, or cancel it.',
    );
  const { last } = await db
    .selectFrom('training_jobs')
    .select((of) => of.fn.max('place').as('last'))
    .executeTakeFirstOrThrow();
  const id = randomUUID();
  const fresh = { id, place: (last ?? 0) + 1, state: 'queued', progress: 0, notes: '[]' } as const;
  await db
    .insertInto('training_jobs')
    .values({ ...job, ...fresh, options: JSON.stringify(options) })
    .execute();
  return id;
}

/** Says whether it did so. A job that has ended never changes, whoever gets there first. */
export async function updateJob(db: Db, id: string, changes: Updateable<JobRow>): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('training_jobs')
    .set(changes)
    .where('id', '=', id)
    .where('state', 'in', UNFINISHED)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** `db` is a transaction. */
export async function cancelJob(
  db: Db,
  study: string,
  id: string,
  actor: string,
  now: number,
): Promise<boolean> {
  const job = (await unfinishedJobs(db)).find((each) => each.id === id && each.study === study);
  if (!job) return false;
  await audit(db, now, { actor, action: `cancel training of ${job.kind} model`, study });
  return updateJob(db, id, { state: 'cancelled', ended: now });
}
