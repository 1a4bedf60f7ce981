import type { Summary } from '../../evaluation/summary.ts';
import type { Verdict } from '../../evaluation/verdict.ts';
import type { Metrics } from '../signal.node.ts';
import type { Exclusion } from './labels.ts';
import type { EvaluateSettings } from './options.ts';

export type Topic = 'phases' | 'paper' | 'sensors' | 'subgroups';

export type AnalysisResult = { topic: Topic; title: string } & (
  | (Pick<Summary, 'data' | 'models' | 'baselines'> & { model: string; verdict: Verdict })
  | { skipped: string }
);

export interface SensorMetrics extends Metrics, Summary {
  signal: 'sensors';
  /** How the study's readings became the windows that were tested. */
  flow: Record<
    | Exclusion
    | 'readings'
    | 'windows'
    | 'mostlyMissing'
    | 'otherPhase'
    | 'downSampled'
    | 'events'
    | 'eventsWithWindow',
    number
  >;
  /** For each sensor, the share of the windows that have it. */
  coverage: Record<string, number>;
  analyses: AnalysisResult[];
  settings: Omit<EvaluateSettings, 'jobs'>;
  runtime: string | undefined;
  command: string;
}
