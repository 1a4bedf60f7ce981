import type { Learner, Model, Recipe } from '../../evaluation/fitting.ts';
import { baselineModels, clockLearners } from './baselines.ts';
import type { Dataset } from './dataset.node.ts';
import type { MemberSpec } from './fit.ts';
import { EPOCHS } from './fit-network.ts';
import type { Member } from './members.ts';
import type { Architecture } from './networks.ts';
import { fitsOnce, type ModelName, type TrainSettings } from './options.ts';
import type { Input } from './series.ts';
import type { Workers } from './workers.node.ts';

/** Microseconds for one window in one epoch. They only steer the order of work and the progress bar. */
const NETWORK_COST: Record<Architecture, number> = {
  cnn: 55,
  lstm: 70,
  bilstm: 135,
  'cnn-lstm': 100,
  'cnn-bilstm': 170,
};
const TREE_COST_PER_INPUT = { train: 60, score: 15 };

export function defaultModels({ protocol }: TrainSettings): ModelName[] {
  return protocol === 'paper' ? ['cnn-bilstm'] : ['blend', 'trees', 'cnn-bilstm'];
}

export function recipeFor(settings: TrainSettings): Recipe {
  const { protocol, alertsPerDay, negativesPerPositive } = settings;
  if (protocol === 'paper')
    return { innerFolds: 0, negativesPerPositive: Number.POSITIVE_INFINITY, alertsPerDay };
  // A network that is fitted once never sees one inner fold, so that one is smaller.
  return { innerFolds: fitsOnce(settings) ? 5 : 3, negativesPerPositive, alertsPerDay };
}

export interface Catalogue {
  /** Models on the same inputs share their members, so that each is fitted once. */
  models(names: readonly ModelName[], inputs: Input[]): Model<Member>[];
  baselines: Model<Member>[];
}

export function catalogueFor(dataset: Dataset, settings: TrainSettings, workers: Workers): Catalogue {
  const paper = settings.protocol === 'paper';
  const { filters, kernel, pool, units, dense, l2, batch, learningRate } = settings;
  const epochs = settings.epochs ?? (paper ? EPOCHS.usual : undefined);
  const clocks = clockLearners(dataset.windows, dataset.labelled);

  const learner = (name: Exclude<ModelName, 'blend'>, inputs: Input[]): Learner<Member> => {
    if (name === 'trees') {
      const cost = {
        train: TREE_COST_PER_INPUT.train * inputs.length,
        score: TREE_COST_PER_INPUT.score * inputs.length,
      };
      return { name, cost, fit: workers.fitter({ kind: 'trees', inputs }) };
    }
    const shape = { filters, kernel, pool, units, dense, l2 };
    const spec: MemberSpec = {
      kind: 'network',
      inputs,
      architecture: name,
      shape,
      reduced: paper,
      batch,
      learningRate,
      epochs,
    };
    const cost = { train: NETWORK_COST[name] * (epochs ?? EPOCHS.usual), score: NETWORK_COST[name] / 3 };
    return { name, cost, once: fitsOnce(settings), fit: workers.fitter(spec) };
  };

  return {
    baselines: baselineModels(dataset.windows, dataset.labelled, clocks),
    models(names, inputs) {
      const made = new Map<string, Learner<Member>>();
      const member = (name: Exclude<ModelName, 'blend'>): Learner<Member> => {
        const found = made.get(name) ?? learner(name, inputs);
        made.set(name, found);
        return found;
      };
      // Without held-out people nothing could weigh the clock against the others.
      const clock = inputs.includes('time') && !paper ? clocks : [];
      return names.map((name) => ({
        name,
        members: name === 'blend' ? [member('trees'), member('cnn-bilstm'), ...clock] : [member(name)],
      }));
    },
  };
}
