import { parseOptions } from '../../core/options.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { VERSION } from '../../core/version.node.ts';
import { type ForumSummary, summariseForum } from '../../study/forum.ts';
import { MODEL_FORMAT, TRAINED_ON_SIMULATION } from '../model-folder.node.ts';
import { onlyModel } from '../options.ts';
import type { ModelCard, Trained } from '../signal.node.ts';
import type { Member, Scorer } from './card.ts';
import { type Dataset, loadDataset, MIN_AUTHORS } from './dataset.node.ts';
import { type FittedModel, fitModels, shareCommunity, withPostsCrew } from './fit.node.ts';
import { expand, PAPER_BEST } from './models.ts';
import { checkTogether, type TrainSettings, trainOptions, usesEncoder } from './options.ts';
import { tellingWords } from './telling.ts';

export interface PostCard extends ModelCard, Scorer {
  signal: 'posts';
  trainedOn: ForumSummary & { simulated: boolean };
  /** The chance from which a post's status is quit. */
  threshold: 0.5;
  settings: Omit<TrainSettings, 'jobs' | 'lexicon' | 'backbone'>;
}

const RETROSPECTIVE =
  'This model reads the replies that came after a post, so it cannot score a post as it is written.';
const NO_AUTHORS =
  'No training post had an author, so this model may hold words that one person used in several threads.';
const MAY_MEMORISE =
  'A fine-tuned encoder can memorise its training posts. Share it as you would share them.';

export function postsModel(
  { study, community, rows, retrospective }: Dataset,
  { members, calibration, heldOutAuc }: FittedModel,
  model: string,
  settings: Omit<TrainSettings, 'jobs'>,
): Trained<PostCard> {
  const { lexicon: _lexicon, backbone: _backbone, minAuthors = MIN_AUTHORS, ...shareable } = settings;
  const { simulated } = study.settings;
  const card: PostCard = {
    format: MODEL_FORMAT,
    unlit: VERSION,
    signal: 'posts',
    model,
    notices: [
      ...(simulated ? [TRAINED_ON_SIMULATION] : []),
      ...(retrospective ? [RETROSPECTIVE] : []),
      ...(community.authors.length === 0 ? [NO_AUTHORS] : []),
      ...(usesEncoder([model]) ? [MAY_MEMORISE] : []),
    ],
    trainedOn: { ...summariseForum(community), simulated },
    heldOutAuc: Number.isNaN(heldOutAuc) ? null : heldOutAuc,
    settings: { ...shareable, minAuthors },
    retrospective,
    tables: (['authors', 'visits'] as const).filter((name) => study.files.tables[name]),
    threshold: 0.5,
    calibration,
    lexicon: community.lexicon,
    telling: tellingWords(community, rows, minAuthors).map(({ word }) => word),
    members: members.map(({ member }) => member as Member),
  };
  return { card, graphs: { 'model.onnx': members.find(({ onnx }) => onnx)?.onnx } };
}

export function train(
  path: string,
  options: Record<string, unknown>,
  hooks: RunHooks,
): Promise<Trained<PostCard>> {
  const { jobs, ...settings } = parseOptions(trainOptions, options);
  const model = onlyModel(
    expand(settings.model ?? [settings.protocol === 'paper' ? PAPER_BEST : 'linear'], false),
  );
  checkTogether(options, [model]);
  return withPostsCrew({ ...hooks, jobs }, async (crew) => {
    const dataset = await loadDataset(path, { ...settings, split: 'author' }, [model], hooks);
    const { rows } = dataset;
    const { seed, epochs, batch, learningRate, minAuthors = MIN_AUTHORS } = settings;
    shareCommunity(crew, dataset);
    const [fitted] = await fitModels([model], rows, rows.slice(0, 0), {
      dataset,
      crew,
      progress: new Progress(hooks.onProgress),
      heads: 2,
      calibrate: true,
      minAuthors,
      dimensions: settings.dimensions,
      tuning: { epochs, batch, learningRate },
      seed,
      keep: true,
    });
    return postsModel(dataset, fitted, model, settings);
  });
}
