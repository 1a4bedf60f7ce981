import type { Rows } from '../../../core/numbers.ts';
import type { RunHooks } from '../../../core/progress.ts';
import type { ReadOptions } from '../../../study/options.ts';
import type { Study } from '../../../study/study.node.ts';
import type { SavedModel, Trained } from '../../signal.node.ts';
import type { TrainSettings } from '../options.ts';
import type { Stamp } from '../timeline.ts';

/** A window, a photo or a post. */
export interface Observation extends Stamp {
  participant: string;
}

/** One stream of one study, read and ready to fit. */
export interface Trainer {
  observations: Observation[];
  /** The scores of the `wanted` observations, from a model that saw nothing of the participants `without`. */
  score(without: ReadonlySet<string>, wanted: Rows): Promise<Float64Array>;
  /** The same method on everyone. */
  fitAll(): Promise<Trained>;
}

/** What the risk signal needs of a signal that it stacks on. */
export interface Base {
  withTrainer<T>(
    study: Study,
    settings: TrainSettings,
    hooks: RunHooks,
    use: (trainer: Trainer) => Promise<T>,
  ): Promise<T>;
  scores(
    saved: SavedModel,
    study: Study,
    options: ReadOptions & { jobs?: number },
    hooks: RunHooks,
  ): Promise<(Observation & { value: number })[]>;
}
