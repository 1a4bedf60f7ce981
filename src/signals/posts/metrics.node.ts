import type { Status } from '../../core/records.ts';
import type { PairedTest } from '../../evaluation/paired-test.ts';
import type { ModelFigures, Summary } from '../../evaluation/summary.ts';
import type { ForumSummary } from '../../study/forum.ts';
import type { Metrics } from '../signal.node.ts';
import type { EvaluateSettings, Split } from './options.ts';

export const FOLD_MEASURES = ['weightedF1', 'auc', 'weightedPrecision', 'accuracy'] as const;
export type FoldMeasure = (typeof FOLD_MEASURES)[number];

/** "People" are authors or, when split by thread, threads. */
export interface PostFigures extends Omit<ModelFigures, 'alertsPerDay' | 'eventsCaught'> {
  weightedF1: number;
  /** As the paper gives them: each fold's figure, their mean and their standard deviation. */
  byFold: Record<FoldMeasure, { values: number[]; mean: number; deviation: number }>;
  /** Paired over folds, against model 1 of the same learner, where that was evaluated. */
  againstModel1?: Record<FoldMeasure, PairedTest>;
}

export interface ClassFigures {
  posts: number;
  /** Against the other two. */
  auc: number;
  f1: number;
  meanChance: number;
  calibrationSlope: number;
  /** What its posts were taken for. */
  takenFor: Record<Status, number>;
}

export interface PostMetrics extends Metrics<PostFigures>, Omit<Summary, 'models' | 'baselines'> {
  signal: 'posts';
  weightedF1: number;
  community: Omit<ForumSummary, 'labelled'>;
  /** Of the leading model, where it tells all three apart. */
  classes?: Record<Status, ClassFigures>;
  settings: Omit<EvaluateSettings, 'jobs' | 'lexicon' | 'backbone'> & {
    split: Split;
    folds: number;
    retrospective: boolean;
    minAuthors: number;
  };
  runtime: string | undefined;
  command: string;
}
