import type { Files } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import type { ModelFigures } from '../evaluation/summary.ts';
import type { Verdict } from '../evaluation/verdict.ts';
import type { Elsewhere } from './crew.node.ts';
import type { Stream } from './risk/cues.ts';

/** What every `metrics.json` holds. */
export interface Metrics<Figures = ModelFigures> {
  format: 1;
  unlit: string;
  signal: string;
  protocol: 'honest' | 'paper';
  simulated: boolean;
  /** The default or first named model, and its AUC over all out-of-fold predictions. */
  model: string;
  auc: number;
  verdict: Verdict;
  models: Record<string, Figures>;
  baselines: Record<string, Figures>;
}

/** What every `model.json` holds. */
export interface ModelCard {
  format: number;
  unlit: string;
  signal: string;
  model: string;
  /** What a user of its scores must know. `predict` repeats these. */
  notices: string[];
  /** On training people held out from each fit; null where nobody was. */
  heldOutAuc: number | null;
}

export const GRAPH_FILES = ['model.onnx', 'head.onnx'] as const;
export type GraphFile = (typeof GRAPH_FILES)[number];
/** A file of one of the whole model folders that a risk model holds. */
export type BaseFile = `base/${Stream}/${GraphFile | 'model.json'}`;
/** Every file beside `model.json`. */
export type Graphs = Partial<Record<GraphFile | BaseFile, Uint8Array>>;

export interface Trained<Card = ModelCard> {
  card: Card;
  graphs: Graphs;
}

export interface SavedModel extends Trained {
  file: string;
}

export interface Scores<Row> {
  columns: (keyof Row & string)[];
  rows: Row[];
}

export interface WorkHooks extends RunHooks {
  /** A folder for unfinished work, which a later run with the same settings takes up. */
  checkpoints?: string;
  /** Takes the fits of any crew that is given these hooks. */
  elsewhere?: Elsewhere;
}

/** What a signal gives the library. Each checks its own options. */
export interface Signal<Types extends SignalTypes> {
  evaluate(
    study: string,
    options: Types['evaluateOptions'],
    hooks: WorkHooks,
  ): Promise<{ metrics: Types['metrics']; files: Files }>;
  train(study: string, options: Types['trainOptions'], hooks: WorkHooks): Promise<Trained<Types['card']>>;
  predict(
    model: SavedModel,
    input: string,
    options: Types['predictOptions'],
    hooks: RunHooks,
  ): Promise<Scores<Types['score']> & Types['totals']>;
}

export interface SignalTypes {
  evaluateOptions: object;
  trainOptions: object;
  predictOptions: object;
  metrics: Metrics<object>;
  card: ModelCard;
  score: object;
  /** What a prediction holds besides its rows. */
  totals: object;
}
