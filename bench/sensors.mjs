import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from '../dist/api/index.node.js';
import { Progress } from '../dist/core/progress.js';
import { crossValidate } from '../dist/evaluation/cross-validate.js';
import { loadDataset } from '../dist/signals/sensors/dataset.node.js';
import { recipeFor } from '../dist/signals/sensors/models.node.js';
import { evaluateOptions } from '../dist/signals/sensors/options.js';
import { planEvaluation } from '../dist/signals/sensors/plan.node.js';
import { peer, race, SHARED, script, unlit, WORK } from './harness.mjs';

/** The rows that Unlit's network trains on in each fold, recorded by a learner that only looks. */
async function foldsOf(study, options) {
  const settings = evaluateOptions.parse(options);
  const dataset = await loadDataset(study, settings, {});
  const folds = [];
  const fit = async ({ train, heldOut, target }) => {
    folds.push({ train: [...train], test: [...target] });
    return { heldOut: new Float64Array(heldOut.length), target: new Float64Array(target.length), rounds: 1 };
  };
  const observer = {
    name: 'observer',
    members: [{ name: 'observer', cost: { train: 0, score: 0 }, once: true, fit }],
  };
  const fitting = {
    examples: dataset.labelled,
    recipe: recipeFor(settings),
    progress: new Progress(),
    seed: settings.seed,
  };
  await crossValidate([observer], planEvaluation(dataset, settings).main.folds, fitting);
  return folds;
}

export async function network() {
  const study = join(SHARED, 'studies/wisdm');
  if (!existsSync(study)) return console.log(`\nSkipped the network benchmark: there is no ${study}`);
  const folds = join(WORK, 'folds.json');
  writeFileSync(folds, JSON.stringify(await foldsOf(study, { folds: 4, epochs: 10, model: 'cnn-bilstm' })));
  race(
    'Evaluate cnn-bilstm on wisdm, 4 folds, 10 epochs',
    2,
    {
      Unlit: unlit(
        'evaluate',
        'sensors',
        study,
        '--folds',
        '4',
        '--model',
        'cnn-bilstm',
        '--epochs',
        '10',
        '--out',
        join(WORK, 'report'),
      ),
      'PyTorch, a fold a core': peer('evaluate_sensors.py', study, folds, '10', 'processes'),
      'PyTorch, threads': peer('evaluate_sensors.py', study, folds, '10', 'threads'),
    },
    { note: (output) => `AUC ${output.match(/0\.\d{3}/)}` },
  );
}

export async function reading() {
  const study = join(WORK, 'paper-sized');
  if (!existsSync(study)) await simulate({ out: study, people: 17, afterDays: 122, photoDays: 0 });
  const table = join(study, 'sensors.csv');
  race(
    'Read and window a simulated study of the paper’s size',
    3,
    {
      Unlit: script('read-study.mjs', study),
      pandas: peer('window_sensors.py', table, 'c'),
      'pandas with pyarrow': peer('window_sensors.py', table, 'pyarrow'),
    },
    { note: (output) => output.trim() },
  );
}
