import { csvCell, inPieces } from '../../core/csv.ts';
import { parseOptions } from '../../core/options.ts';
import type { Files } from '../../core/output.node.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { STATUSES } from '../../core/records.ts';
import { VERSION } from '../../core/version.node.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { summarise } from '../../evaluation/summary.ts';
import { verdictOn } from '../../evaluation/verdict.ts';
import { summariseForum } from '../../study/forum.ts';
import { flagsFor } from '../options.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { type Chances, statusAt } from './chances.ts';
import { crossValidate, examplesOf, foldsFor } from './cross-validate.node.ts';
import { type Dataset, loadDataset, MIN_AUTHORS } from './dataset.node.ts';
import { classFigures, withPaperMeasures } from './figures.node.ts';
import { shareCommunity, withPostsCrew } from './fit.node.ts';
import { groupOf } from './method.node.ts';
import type { PostMetrics } from './metrics.node.ts';
import { expand, LEARNERS, PAPER_BEST } from './models.ts';
import { checkTogether, evaluateOptions } from './options.ts';

function* predictionLines(
  { community, rows, positive }: Dataset,
  { fold, models }: Predictions,
  threeWay: Chances | undefined,
  label: string | undefined,
): Generator<string> {
  const { ids, authors, author, threads, thread } = community;
  const risks = [...models.values()].map(({ risk }) => risk);
  const more = threeWay ? ['smoking', 'unclear', 'status', 'labelled'] : [];
  yield [
    'id,thread,author,fold,label',
    label ? 'risk' : 'quit',
    ...more,
    ...[...models.keys()].slice(1),
  ].join();
  for (const row of rows) {
    const who = [ids[row], threads[thread[row]], authors[author[row]] ?? ''].map(csvCell);
    const [own, ...others] = risks.map((risk) => risk[row]);
    const classes = threeWay
      ? [threeWay[1][row], threeWay[2][row], statusAt(threeWay, row), STATUSES[community.label[row]]]
      : [];
    yield [...who, fold[row] + 1, positive[row], own, ...classes, ...others].join();
  }
}

export function evaluate(
  path: string,
  options: Record<string, unknown>,
  hooks: RunHooks,
): Promise<{ metrics: PostMetrics; files: Files }> {
  const { jobs, ...given } = parseOptions(evaluateOptions, options);
  const paper = given.protocol === 'paper';
  const models = expand(given.model ?? (paper ? [PAPER_BEST, ...LEARNERS] : ['linear']), paper);
  checkTogether(options, models);
  const {
    split = paper ? 'random' : 'author',
    folds: count = paper ? 10 : 5,
    minAuthors = paper ? 1 : MIN_AUTHORS,
  } = given;
  const { seed, label, degree, epochs, batch, learningRate, lexicon, backbone: _backbone, ...rest } = given;
  return withPostsCrew({ ...hooks, jobs }, async (crew) => {
    const dataset = await loadDataset(path, { ...given, split }, models, hooks);
    const { study, community, rows, retrospective } = dataset;
    const folds = foldsFor(dataset, split, count, seed);
    const tuning = { epochs, batch, learningRate };
    const heads = paper || label ? 1 : 2;
    const progress = new Progress(hooks.onProgress);
    shareCommunity(crew, dataset);
    const [{ predictions, chances }, { renderReport }] = await Promise.all([
      crossValidate(models, folds, {
        dataset,
        crew,
        progress,
        heads,
        calibrate: !paper,
        minAuthors,
        degree,
        dimensions: given.dimensions,
        tuning,
        seed,
        keep: false,
      }),
      import('./report.node.ts'),
    ]);
    crew.close();

    const [model] = models;
    const baselines = Object.keys(BASELINE_PHRASES);
    const summary = summarise(examplesOf(dataset), predictions, { rows, baselines, seed, fewRowsEach: true });
    const figures = withPaperMeasures(summary.models, dataset, predictions, folds);
    const { labelled: _labelled, ...sizes } = summariseForum(community);
    const threeWay = heads === 2 ? chances : undefined;
    const metrics: PostMetrics = {
      format: 1,
      unlit: VERSION,
      signal: 'posts',
      protocol: given.protocol,
      simulated: study.settings.simulated,
      model,
      auc: figures[model].auc,
      weightedF1: figures[model].weightedF1,
      verdict: verdictOn(summary, model, `the posts model (${model})`, BASELINE_PHRASES, groupOf(split).one),
      ...summary,
      models: figures,
      baselines: withPaperMeasures(summary.baselines, dataset, predictions, folds),
      people: summary.people
        .filter(({ auc }) => Number.isFinite(auc[model]))
        .map((own) => ({
          ...own,
          auc: Object.fromEntries([model, ...baselines].map((name) => [name, own.auc[name]])),
        })),
      community: sizes,
      classes: threeWay && classFigures(dataset, threeWay),
      settings: {
        ...rest,
        ...tuning,
        model: models,
        split,
        folds: count,
        retrospective,
        minAuthors,
        label,
        degree,
        seed,
      },
      runtime: crew.runtime,
      command: `unlit evaluate posts <study> --out <folder> ${flagsFor({ ...options, lexicon: lexicon && '<file>' }, seed)}`,
    };
    const files = {
      'report.html': renderReport(metrics, summary, dataset, predictions),
      'predictions.csv': inPieces(predictionLines(dataset, predictions, threeWay, label)),
    };
    return { metrics, files };
  });
}
