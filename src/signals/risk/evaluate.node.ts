import { csvCell, inPieces } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import { filterRows, type Rows } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { Files } from '../../core/output.node.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { isoTime } from '../../core/time.ts';
import { VERSION } from '../../core/version.node.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { countDistinct, positivesOf } from '../../evaluation/examples.ts';
import { subgroups } from '../../evaluation/subgroups.ts';
import { type Summary, summarise } from '../../evaluation/summary.ts';
import { verdictOn } from '../../evaluation/verdict.ts';
import { flagsFor } from '../options.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { crossValidate } from './cross-validate.node.ts';
import { type Dataset, idsIn, loadDataset, sourcesLeft, viewOf, withoutRepeats } from './dataset.node.ts';
import { without } from './fold.ts';
import { foldsByPerson, plansFor } from './folds.ts';
import type { RiskMetrics } from './metrics.node.ts';
import { type EvaluateSettings, evaluateOptions, FUSION, type Source } from './options.ts';
import { stack } from './stacking.node.ts';

const USUAL_FOLDS = 5;

function only({ models, ...rest }: Predictions, keeps: (name: string) => boolean): Predictions {
  return { ...rest, models: new Map([...models].filter(([name]) => keeps(name))) };
}

function sourceFigures(
  { examples, rows }: Dataset,
  predictions: Predictions,
  { models }: Summary,
  sources: Source[],
  seed: number,
): RiskMetrics['sources'] {
  if (sources.length === 1) return { [sources[0]]: { alone: models[FUSION] } };
  const ablations = sources.map(without);
  const compared = only(predictions, (name) => name === FUSION || ablations.includes(name));
  const { baselines, comparisons } = summarise(examples, compared, { rows, baselines: ablations, seed });
  return Object.fromEntries(
    sources.map((source, index) => {
      const { withinFolds, withinPeople, outcome } = comparisons[index];
      const adds = { withinFolds, withinPeople, outcome };
      return [source, { alone: models[source], without: baselines[without(source)], adds }];
    }),
  );
}

function groupFigures(
  { examples, rows, study }: Dataset,
  predictions: Predictions,
  seed: number,
): RiskMetrics['groups'] {
  const phases = ['Before quitting', 'After quitting'].map((title, hasQuit): [string, Rows] => [
    title,
    filterRows(rows, (row) => examples.moments.circumstances.has_quit[row] === hasQuit),
  ]);
  const fusion = only(predictions, (name) => name === FUSION);
  return [...phases, ...subgroups(examples, rows, study.roster.sorted())]
    .filter(([, own]) => own.length < rows.length && positivesOf(examples, own).length % own.length > 0)
    .map(([title, own]) => {
      const { data, models } = summarise(examples, fusion, { rows: own, baselines: [], seed });
      return { title, data, figures: models[FUSION] };
    });
}

function* predictionLines(
  { examples, people, rows }: Dataset,
  { fold, models }: Predictions,
): Generator<string> {
  const ids = people.map(({ id }) => csvCell(id));
  const risks = [...models.values()].map(({ risk }) => risk);
  yield ['participant,time,fold,label,risk', ...[...models.keys()].slice(1)].join();
  for (const row of rows) {
    const what = [ids[examples.person[row]], isoTime(examples.time[row]), fold[row] + 1, examples.label[row]];
    yield `${what},${risks.map((risk) => risk[row])}`;
  }
}

function foldCount({ examples, rows }: Dataset, { split, folds }: EvaluateSettings): number {
  const people = countDistinct(examples.person, rows);
  return split === 'leave-one-out' ? people : (folds ?? Math.min(people, USUAL_FOLDS));
}

export async function evaluate(
  path: string,
  options: Record<string, unknown>,
  given: RunHooks,
): Promise<{ metrics: RiskMetrics; files: Files }> {
  const settings = parseOptions(evaluateOptions, options);
  const { jobs: _jobs, backbone: _backbone, ...shareable } = settings;
  const { seed } = settings;
  if (settings.folds && settings.split === 'leave-one-out')
    throw new UnlitError('usage', '--split leave-one-out sets the folds itself.', 'Leave out --folds.');
  const hooks = withoutRepeats(given);
  const dataset = await loadDataset(path, settings, hooks);
  const { study, examples, rows } = dataset;
  const folds = foldsByPerson(
    examples,
    rows,
    foldCount(dataset, settings),
    seed,
    study.files.tables.events ?? path,
  );
  const plans = plansFor(folds.map(({ test }) => idsIn(dataset, test)));
  const progress = new Progress(hooks.onProgress);
  const [onStacked, onFused] = [2 * dataset.streams.length, 1].map((cost) => progress.reserve(cost));
  const { stacked, leftOut } = await stack(
    dataset,
    plans,
    { ...settings, keep: false },
    { ...hooks, onProgress: onStacked },
  );
  const sources = sourcesLeft(dataset, leftOut);
  const views = plans.map((_plan, index) => viewOf(dataset, stacked, index));
  const all = await crossValidate(views, folds, sources, settings, { ...hooks, onProgress: onFused });

  const predictions = only(all, (name) => !sources.map(without).includes(name));
  const summary = summarise(examples, predictions, { rows, baselines: Object.keys(BASELINE_PHRASES), seed });
  const metrics: RiskMetrics = {
    format: 1,
    unlit: VERSION,
    signal: 'risk',
    protocol: 'honest',
    simulated: study.settings.simulated,
    model: FUSION,
    auc: summary.models[FUSION].auc,
    verdict: verdictOn(summary, FUSION, 'the risk model', BASELINE_PHRASES),
    ...summary,
    sources: sourceFigures(dataset, all, summary, sources, seed),
    items: sources.includes('surveys') ? dataset.items : [],
    leftOut,
    groups: groupFigures(dataset, predictions, seed),
    flow: { ...examples.flow, eventsWithPoint: countDistinct(examples.event, positivesOf(examples, rows)) },
    settings: { ...shareable, sources, points: dataset.scoredAt, folds: folds.length },
    runtime: undefined,
    command: `unlit evaluate risk <study> --out <folder> ${flagsFor({ ...options, backbone: settings.backbone && '<backbone>' }, seed)}`,
  };
  const { renderReport } = await import('./report.node.ts');
  const files = {
    'report.html': renderReport(metrics, dataset, predictions),
    'predictions.csv': inPieces(predictionLines(dataset, predictions)),
  };
  return { metrics, files };
}
