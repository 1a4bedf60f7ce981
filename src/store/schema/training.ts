import type { Json } from '../tables.ts';

export const MODEL_KINDS = ['risk', 'sensors', 'photos', 'posts'] as const;
/** The kinds of model that have versions. A backbone has none: a study keeps one for good. */
export type VersionedKind = (typeof MODEL_KINDS)[number];

export function runsOnPhones(kind: VersionedKind): boolean {
  return kind === 'sensors' || kind === 'photos';
}

export const JOB_STATES = ['queued', 'running', 'done', 'failed', 'cancelled', 'interrupted'] as const;
export type JobState = (typeof JOB_STATES)[number];

export const STAGES = ['copying', 'evaluating', 'training'] as const;
export type Stage = (typeof STAGES)[number];

export interface TrainingTables {
  model_versions: {
    /** An id in `models`, unless this version has been deleted. */
    model: string;
    study: string;
    kind: VersionedKind;
    version: number;
    maker: string;
    /** Null where none was given, or it was deployed before evaluations were kept. */
    evaluation: Json | null;
    /** How far ahead a risk model looks, in milliseconds. */
    horizon: number | null;
    /** Orders the versions that have been active, latest highest. Null if it never was, or was rolled back. */
    turn: number | null;
  };
  training_jobs: {
    id: string;
    study: string;
    kind: VersionedKind;
    options: Json;
    actor: string;
    /** Its place in the queue, across all studies. */
    place: number;
    state: JobState;
    created: number;
    started: number | null;
    ended: number | null;
    stage: Stage | null;
    /** The share of that stage that is done. */
    progress: number;
    notes: Json;
    problem: string | null;
    remedy: string | null;
    /** The version that it made. */
    version: number | null;
  };
}
