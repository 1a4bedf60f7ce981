import { parseOptions } from '../../core/options.ts';
import { Progress } from '../../core/progress.ts';
import { VERSION } from '../../core/version.node.ts';
import { compileScoring } from '../../neural/compile.ts';
import { MODEL_FORMAT, sha256, TRAINED_ON_SIMULATION } from '../model-folder.node.ts';
import { onlyModel } from '../options.ts';
import type { Graphs, ModelCard, Trained, WorkHooks } from '../signal.node.ts';
import type { LoadedBackbone } from './backbones/load.node.ts';
import type { Scorer } from './card.ts';
import { type Dataset, loadDataset } from './dataset.node.ts';
import { type Fitted, fitJob, requirePeople, shapeOf, variantFor } from './fit.node.ts';
import { withPhotoCrew } from './look.node.ts';
import { checkTogether, type TrainSettings, trainOptions } from './options.ts';
import { headNetwork, wholeNetwork } from './quiteye.ts';
import { OVERSAMPLED } from './results.node.ts';

export interface PhotoCard extends ModelCard, Scorer {
  signal: 'photos';
  trainedOn: { people: number; photos: number; simulated: boolean };
  settings: Fitted['settings'] & {
    protocol: string;
    seed: number;
    tunedBlocks: number;
    fineTuningLosses?: number[];
  };
}

function graphsOf(fitted: Fitted, backbone: LoadedBackbone | undefined): Graphs {
  const { weights, firstInnerWeights, tunedBlocks = 0 } = fitted;
  const shape = shapeOf(fitted);
  const headWeights = {
    ...weights,
    parameters: weights.parameters.subarray(-firstInnerWeights.parameters.length),
  };
  return {
    'model.onnx': backbone && compileScoring(wholeNetwork(backbone, tunedBlocks, shape), weights),
    'head.onnx': compileScoring(headNetwork(shape), headWeights),
  };
}

/** Without a backbone, the model scores only stored features. */
export function photoModel(
  dataset: Dataset,
  fitted: Fitted,
  model: string,
  settings: Pick<TrainSettings, 'protocol' | 'seed'>,
): Trained<PhotoCard> {
  const graphs = graphsOf(fitted, dataset.backbone);
  const { simulated } = dataset.study.settings;
  const outputs = fitted.tuning.map(({ heldOutAuc, ...tuning }, output) => ({
    name: dataset.outputs[output],
    ...tuning,
    threshold: 0.5,
    heldOutAuc: Number.isNaN(heldOutAuc) ? null : heldOutAuc,
  }));
  const card: PhotoCard = {
    format: MODEL_FORMAT,
    unlit: VERSION,
    signal: 'photos',
    model,
    notices: [
      ...(simulated ? [TRAINED_ON_SIMULATION] : []),
      ...(dataset.outputs.includes('smoking') ? [OVERSAMPLED] : []),
    ],
    trainedOn: { people: new Set(dataset.data.person).size, photos: dataset.photos.length, simulated },
    heldOutAuc: outputs[0].heldOutAuc,
    settings: {
      protocol: settings.protocol,
      seed: settings.seed,
      ...fitted.settings,
      tunedBlocks: fitted.tunedBlocks ?? 0,
      fineTuningLosses: fitted.losses,
    },
    backbone: {
      architecture: dataset.backbone?.architecture ?? 'unknown',
      hash: fitted.tunedBlocks ? sha256(graphs['model.onnx'] as Uint8Array) : dataset.backboneHash,
      scale: dataset.backbone?.scale ?? { mean: [0, 0, 0], deviation: [1, 1, 1] },
    },
    context: fitted.context,
    outputs,
  };
  return { card, graphs };
}

export function train(
  path: string,
  options: Record<string, unknown>,
  hooks: WorkHooks,
): Promise<Trained<PhotoCard>> {
  const settings = parseOptions(trainOptions, options);
  checkTogether(options);
  const model = onlyModel(settings.model ?? ['quiteye']);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    const dataset = await loadDataset(
      path,
      settings,
      { backbone: true, named: options.backbone !== undefined },
      crew,
      hooks,
    );
    requirePeople(dataset, 2, 'Add people, or adapt a trained model with `unlit personalise`.');
    const job = {
      name: 'all',
      train: dataset.rows,
      test: new Int32Array(0),
      variants: [variantFor(dataset, model, false)],
      known: false,
      personalises: true,
    };
    const [fitted] = await fitJob(job, {
      dataset,
      settings,
      crew,
      hooks,
      progress: new Progress(hooks.onProgress),
    });

    return photoModel(dataset, fitted, model, settings);
  });
}
