import { concatRows, type Rows, take } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { MINUTE } from '../../core/time.ts';
import { VERSION } from '../../core/version.node.ts';
import { countDistinct, type Tally, tally } from '../../evaluation/examples.ts';
import { auc } from '../../evaluation/ranking.ts';
import { asBase, MODEL_FORMAT, TRAINED_ON_SIMULATION } from '../model-folder.node.ts';
import type { ModelCard, Trained } from '../signal.node.ts';
import type { Scorer } from './card.ts';
import { idsIn, loadDataset, sourcesLeft, viewOf, withoutRepeats } from './dataset.node.ts';
import { atMostEnough, foldsByPerson, thresholdOf } from './folds.ts';
import { designFor, type Fused, fuse, reading } from './fusion.ts';
import { FUSION, type TrainSettings, trainOptions } from './options.ts';
import { stack } from './stacking.node.ts';

export interface RiskCard extends ModelCard, Scorer {
  signal: 'risk';
  trainedOn: Tally & { simulated: boolean };
  /** The risk from which training people had the alerts a day in `settings`. */
  threshold: number;
  settings: Omit<TrainSettings, 'jobs' | 'backbone'>;
}

const INNER_FOLDS = 4;
const BEFORE_QUITTING =
  'Nobody in this model’s training had quit yet. After a quit date its risks are scaled by the person’s own rate, and are not calibrated.';

export async function train(
  path: string,
  options: Record<string, unknown>,
  given: RunHooks,
): Promise<Trained<RiskCard>> {
  const settings = parseOptions(trainOptions, options);
  const { jobs: _jobs, backbone: _backbone, ...shareable } = settings;
  const { seed } = settings;
  const hooks = withoutRepeats(given);
  const dataset = await loadDataset(path, settings, hooks);
  const { study, examples, rows } = dataset;
  const count = Math.min(INNER_FOLDS, countDistinct(examples.person, rows));
  const folds = foldsByPerson(examples, rows, count, seed, study.files.tables.events ?? path);
  const plan = { hidden: [], groups: folds.map(({ test }) => idsIn(dataset, test)) };
  const { stacked, leftOut } = await stack(dataset, [plan], { ...settings, keep: true }, hooks);
  const sources = sourcesLeft(dataset, leftOut);
  const view = viewOf(dataset, stacked, 0);
  const uses = reading(sources);
  const fitOn = (own: Rows, test: Rows): Fused =>
    fuse(designFor(view, atMostEnough(own, seed), test, uses), uses);
  const heldOut = folds.flatMap((fold) => [...fitOn(fold.train, fold.test).test]);
  const { intercept, terms, train: risks } = fitOn(rows, rows.slice(0, 0));
  hooks.onProgress?.(1);

  const { simulated } = study.settings;
  const sawQuitting = examples.moments.circumstances.has_quit.includes(1);
  const card: RiskCard = {
    format: MODEL_FORMAT,
    unlit: VERSION,
    signal: 'risk',
    model: FUSION,
    notices: [...(simulated ? [TRAINED_ON_SIMULATION] : []), ...(sawQuitting ? [] : [BEFORE_QUITTING])],
    trainedOn: { ...tally(examples, rows), simulated },
    heldOutAuc: auc(heldOut, take(examples.label, concatRows(folds.map(({ test }) => test)))),
    settings: { ...shareable, sources, points: dataset.scoredAt },
    horizon: settings.horizon * MINUTE,
    threshold: thresholdOf(examples, rows, risks, settings.alertsPerDay),
    intercept,
    terms,
  };
  return {
    card,
    graphs: Object.assign({}, ...stacked.map(({ name, model }) => asBase(name, model as Trained))),
  };
}
