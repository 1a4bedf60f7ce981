import type { PhotoLabel } from '../../core/records.ts';
import type { Correlation } from '../../evaluation/association.ts';
import type { Summary } from '../../evaluation/summary.ts';
import type { Verdict } from '../../evaluation/verdict.ts';
import type { Metrics } from '../signal.node.ts';
import type { CurvePoint, LocationResult } from './analyses.node.ts';
import type { FittedVariant } from './nested.ts';
import type { EvaluateSettings } from './options.ts';

export const EVALUATIONS = ['newPeople', 'personalised'] as const;
export type Evaluation = (typeof EVALUATIONS)[number];

export interface OutputResult extends Summary {
  auc: number;
  averagePrecision: number;
  /** The leading model against the same one without the photo. */
  photosAdd: Verdict['outcome'];
  verdict: Verdict;
  /** For each group of features, the AUC within folds that is lost without it. */
  ablation: Record<string, number>;
  locations: LocationResult[];
  relations: Record<'entropy' | 'information', Correlation>;
  /** Spearman's correlation of each person's AUC with theirs on each other output. */
  agreement: Partial<Record<PhotoLabel, Correlation>>;
  /** Without the photos taken at a cigarette. */
  aucOnPrompts?: number;
}

export interface PhotoMetrics extends Metrics {
  signal: 'photos';
  /** The output that `auc`, `models` and `baselines` describe, on new people. */
  output: PhotoLabel;
  outputs: Partial<
    Record<
      PhotoLabel,
      { newPeople: OutputResult; personalised?: OutputResult; personalisation: CurvePoint[] }
    >
  >;
  photos: Record<'used' | 'unreadable' | 'unlabelled' | 'people', number>;
  backbone: { architecture: string | undefined; hash: string };
  /** What each fold's inner folds chose, and any fine-tuning's loss in each epoch. */
  tuning: (FittedVariant['settings'] & { fold: string; losses?: number[] })[];
  notices: string[];
  settings: Omit<EvaluateSettings, 'jobs' | 'backbone'>;
  runtime: string | undefined;
  command: string;
}
