// The register: each study's models by kind and version, with how they did and who made them.
import { z } from 'zod';
import { audit } from './audit.node.ts';
import { MODEL_KINDS, type VersionedKind } from './schema/training.ts';
import type { Db } from './tables.ts';

/** Null where `metrics.json` has none. */
export const figure = z.number().nullable().default(null);

export const figures = z.object({
  auc: figure,
  aucInterval: z.array(figure).default([]),
  aucWithinPeople: figure,
  averagePrecision: figure,
  brier: figure,
  calibrationSlope: figure,
  alertsPerDay: figure,
  eventsCaught: figure,
});

/** The gist of an evaluation. The whole of it is in the model's folder. */
const evaluationGist = z.object({
  /** `beats`, `mixed`, `does-not-beat` or `too-few-people`. */
  outcome: z.string(),
  headline: z.string(),
  detail: z.string(),
  hasReport: z.boolean(),
  simulated: z.boolean(),
  /** The name that `--model` gives it. */
  method: z.string(),
  people: figure,
  rows: figure,
  positives: figure,
  ...figures.shape,
  /** The highest AUC of any baseline. */
  baselineAuc: figure,
});

export const modelVersion = z.object({
  id: z.string(),
  kind: z.enum(MODEL_KINDS),
  version: z.int(),
  created: z.number(),
  maker: z.string(),
  active: z.boolean(),
  /** Whether a rollback would make it the active one. */
  previous: z.boolean(),
  /** What a phone may show of it. */
  outputs: z.array(z.string()),
  /** How many people who may be in its training data have since been erased. Retrain it if any. */
  erasedSince: z.int(),
  /** How far ahead a risk model looks, in milliseconds. */
  horizon: z.number().nullable(),
  evaluation: evaluationGist.nullable(),
});

export type EvaluationGist = z.output<typeof evaluationGist>;
export type ModelVersion = z.output<typeof modelVersion>;

/** Where a model's folder keeps its evaluation. */
export const REPORT_FILE = 'evaluation/report.html';
export const METRICS_FILE = 'evaluation/metrics.json';

/** Newest first within each kind. */
export async function versionsOf(db: Db, study: string, kind?: VersionedKind): Promise<ModelVersion[]> {
  const rows = await db
    .selectFrom('model_versions as own')
    .innerJoin('models', 'models.id', 'own.model')
    .select(['id', 'own.kind', 'version', 'created', 'maker', 'active', 'turn'])
    .select(['outputs', 'erased_since', 'horizon', 'evaluation'])
    .where('own.study', '=', study)
    .orderBy('version', 'desc')
    .execute();
  return (kind ? [kind] : MODEL_KINDS).flatMap((each) => {
    const own = rows.filter((row) => row.kind === each);
    const previousTurn = Math.max(0, ...own.map(({ active, turn }) => (active ? 0 : (turn ?? 0))));
    return own.map(({ active, turn, outputs, erased_since, evaluation, ...row }) => ({
      ...row,
      active: active === 1,
      previous: turn === previousTurn,
      outputs: JSON.parse(outputs),
      erasedSince: erased_since,
      evaluation: evaluation === null ? null : JSON.parse(evaluation),
    }));
  });
}

/** Gives a stored model the next version of its kind. `db` is a transaction. */
export async function addVersion(
  db: Db,
  study: string,
  { id, evaluation, ...entry }: Pick<ModelVersion, 'id' | 'kind' | 'maker' | 'horizon' | 'evaluation'>,
  now: number,
): Promise<number> {
  const { kind, maker } = entry;
  const { latest } = await db
    .selectFrom('model_versions')
    .select(({ fn }) => fn.max('version').as('latest'))
    .where('study', '=', study)
    .where('kind', '=', kind)
    .executeTakeFirstOrThrow();
  const version = (latest ?? 0) + 1;
  await db
    .insertInto('model_versions')
    .values({ ...entry, model: id, study, version, evaluation: evaluation && JSON.stringify(evaluation) })
    .execute();
  await audit(db, now, { actor: maker, action: `register ${kind} model ${version}`, study });
  return version;
}
