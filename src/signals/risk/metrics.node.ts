import type { Comparison } from '../../evaluation/comparison.ts';
import type { ModelFigures, Summary } from '../../evaluation/summary.ts';
import type { Metrics } from '../signal.node.ts';
import type { RiskExamples } from './examples.ts';
import type { EvaluateSettings, Source } from './options.ts';

export interface SourceFigures {
  /** A model of this source alone. */
  alone: ModelFigures;
  /** The fusion refitted without it, and what the fusion gains over that. Absent for the only source. */
  without?: ModelFigures;
  adds?: Pick<Comparison, 'withinFolds' | 'withinPeople' | 'outcome'>;
}

export interface RiskMetrics extends Metrics, Summary {
  signal: 'risk';
  sources: Partial<Record<Source, SourceFigures>>;
  /** The survey items that were read. */
  items: string[];
  /** Why a source that the study has could not be used. */
  leftOut: Partial<Record<Source, string>>;
  /** The fusion on the points before and after quitting, and by sex and age. */
  groups: { title: string; data: Summary['data']; figures: ModelFigures }[];
  /** How the study's points became the rows that were tested. */
  flow: RiskExamples['flow'] & { eventsWithPoint: number };
  settings: Omit<EvaluateSettings, 'jobs' | 'backbone'>;
  runtime: undefined;
  command: string;
}
