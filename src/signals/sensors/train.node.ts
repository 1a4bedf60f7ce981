import { parseOptions } from '../../core/options.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { VERSION } from '../../core/version.node.ts';
import { requireTrainable } from '../../evaluation/cross-validate.ts';
import { type Tally, tally } from '../../evaluation/examples.ts';
import { fitModels } from '../../evaluation/fitting.ts';
import { MODEL_FORMAT, TRAINED_ON_SIMULATION } from '../model-folder.node.ts';
import { onlyModel } from '../options.ts';
import type { Graphs, ModelCard } from '../signal.node.ts';
import type { Scorer } from './card.ts';
import { loadDataset } from './dataset.node.ts';
import type { Member } from './members.ts';
import { catalogueFor, defaultModels, recipeFor } from './models.node.ts';
import { checkTogether, type TrainSettings, trainOptions } from './options.ts';
import { withWorkers } from './workers.node.ts';

export interface SensorCard extends ModelCard, Scorer {
  signal: 'sensors';
  trainedOn: Tally & { simulated: boolean };
  settings: Omit<TrainSettings, 'jobs'>;
}

const BALANCED =
  'This model was trained on a balanced sample, so its risks are relative to that sampling, and describe the window itself.';

function withoutWeights(member: Member): Scorer['members'][number] {
  if (member.kind !== 'network') return member;
  const { onnx: _, ...saved } = member;
  return saved;
}

export function train(
  path: string,
  options: Record<string, unknown>,
  hooks: RunHooks,
): Promise<{ card: SensorCard; graphs: Graphs }> {
  const { jobs, ...settings } = parseOptions(trainOptions, options);
  checkTogether(settings, options);
  const model = onlyModel(settings.model ?? defaultModels(settings).slice(0, 1));
  return withWorkers({ ...hooks, jobs }, async (workers) => {
    const dataset = await loadDataset(path, settings, hooks);
    const { study, labelled, rows, inputs } = dataset;
    const recipe = recipeFor(settings);
    requireTrainable(labelled, rows, recipe, study.files.tables.events ?? path);
    workers.open(dataset.windows, labelled.label);
    const models = catalogueFor(dataset, settings, workers).models([model], inputs);
    const fitting = {
      examples: labelled,
      recipe,
      progress: new Progress(hooks.onProgress),
      seed: settings.seed,
      keep: true,
    };
    const [{ members, calibration, threshold, heldOutAuc }] = await fitModels(
      models,
      rows,
      new Int32Array(0),
      fitting,
    );

    const used = members
      .filter((_, index) => calibration.weights[index] > 0)
      .map(({ fitted }) => fitted as Member);
    const { simulated } = study.settings;
    const card: SensorCard = {
      format: MODEL_FORMAT,
      unlit: VERSION,
      signal: 'sensors',
      model,
      notices: [
        ...(simulated ? [TRAINED_ON_SIMULATION] : []),
        ...(settings.protocol === 'paper' ? [BALANCED] : []),
      ],
      trainedOn: { ...tally(labelled, rows), simulated },
      heldOutAuc: Number.isNaN(heldOutAuc) ? null : heldOutAuc,
      settings: { ...settings, quitWindow: dataset.labelling.quitWindowDays },
      inputs,
      threshold,
      calibration: { ...calibration, weights: calibration.weights.filter((weight) => weight > 0) },
      members: used.map(withoutWeights),
    };
    return { card, graphs: { 'model.onnx': used.find((member) => member.kind === 'network')?.onnx } };
  });
}
