import { csvCell, inPieces } from '../../core/csv.ts';
import { sum } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { Files } from '../../core/output.node.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { SENSORS } from '../../core/records.ts';
import { isoTime } from '../../core/time.ts';
import { VERSION } from '../../core/version.node.ts';
import {
  crossValidate,
  type Predictions,
  requireTrainable,
  whyUntrainable,
} from '../../evaluation/cross-validate.ts';
import { countDistinct, positivesOf } from '../../evaluation/examples.ts';
import { type Summary, summarise } from '../../evaluation/summary.ts';
import { type Verdict, verdictOn } from '../../evaluation/verdict.ts';
import { flagsFor } from '../options.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { type Dataset, loadDataset } from './dataset.node.ts';
import { PHASES } from './labels.ts';
import type { AnalysisResult, SensorMetrics } from './metrics.node.ts';
import { catalogueFor, recipeFor } from './models.node.ts';
import { checkTogether, type EvaluateSettings, evaluateOptions } from './options.ts';
import { type Analysis, planEvaluation, type Run } from './plan.node.ts';
import { type Workers, withWorkers } from './workers.node.ts';

/** Each run's predictions, or why it could not be trained. */
type Results = Map<Run, Predictions | string>;

async function runAll(
  runs: Run[],
  dataset: Dataset,
  settings: EvaluateSettings,
  workers: Workers,
  hooks: RunHooks,
): Promise<Results> {
  const catalogue = catalogueFor(dataset, settings, workers);
  const fitting = {
    examples: dataset.labelled,
    recipe: recipeFor(settings),
    progress: new Progress(hooks.onProgress),
    seed: settings.seed,
  };
  const results = [...new Set(runs)].map(async (run): Promise<[Run, Predictions | string]> => {
    const folds = run.folds.filter(({ test }) => test.length > 0);
    const obstacle = folds
      .map(({ train }) => whyUntrainable(fitting.examples, train, fitting.recipe))
      .find(Boolean);
    if (obstacle) return [run, `training would have ${obstacle}`];
    return [
      run,
      await crossValidate(
        [...catalogue.models(run.models, run.inputs), ...catalogue.baselines],
        folds,
        fitting,
      ),
    ];
  });
  return new Map(await Promise.all(results));
}

function judge(
  { labelled }: Dataset,
  predictions: Predictions,
  rows: Int32Array,
  model: string,
  seed: number,
): Summary & { verdict: Verdict } {
  const summary = summarise(labelled, predictions, { rows, baselines: Object.keys(BASELINE_PHRASES), seed });
  return { ...summary, verdict: verdictOn(summary, model, `the sensor model (${model})`, BASELINE_PHRASES) };
}

function resultOf(
  { topic, title, run, rows, model = run.models[0] }: Analysis,
  results: Results,
  dataset: Dataset,
  seed: number,
): AnalysisResult {
  const predictions = results.get(run) as Predictions | string;
  if (typeof predictions === 'string') return { topic, title, skipped: predictions };
  const { data, models, baselines, verdict } = judge(dataset, predictions, rows, model, seed);
  if (Number.isNaN(models[model].auc))
    return { topic, title, skipped: 'its test windows are all of one class' };
  return { topic, title, model, verdict, data, models, baselines };
}

function describeData({
  study,
  windows,
  dropped,
  labelled,
  natural,
  rows,
}: Dataset): Pick<SensorMetrics, 'flow' | 'coverage'> {
  const mostlyMissing = sum([...dropped.values()]);
  const shareWith = (bit: number): number =>
    rows.filter((row) => windows.sensors[row] & (1 << bit)).length / rows.length;
  return {
    flow: {
      readings: study.tallies.sensors?.rows ?? 0,
      windows: windows.count + mostlyMissing,
      mostlyMissing,
      ...labelled.excluded,
      otherPhase: labelled.rows.length - natural.length,
      downSampled: natural.length - rows.length,
      events: labelled.targetEvents,
      eventsWithWindow: countDistinct(labelled.event, positivesOf(labelled, rows)),
    },
    coverage: Object.fromEntries(SENSORS.map((sensor, bit) => [sensor, shareWith(bit)])),
  };
}

function* predictionLines(
  { labelled, people, rows }: Dataset,
  { fold, models }: Predictions,
): Generator<string> {
  const ids = people.map(({ id }) => csvCell(id));
  const risks = [...models.values()].map(({ risk }) => risk);
  yield ['participant,time,phase,fold,label,risk', ...[...models.keys()].slice(1)].join();
  for (const row of rows) {
    if (fold[row] < 0) continue;
    const what = [
      ids[labelled.person[row]],
      isoTime(labelled.time[row]),
      PHASES[labelled.phase[row]],
      fold[row] + 1,
      labelled.label[row],
    ];
    yield `${what},${risks.map((risk) => risk[row])}`;
  }
}

export function evaluate(
  path: string,
  options: Record<string, unknown>,
  hooks: RunHooks,
): Promise<{ metrics: SensorMetrics; files: Files }> {
  const { jobs, ...settings } = parseOptions(evaluateOptions, options);
  checkTogether(settings, options);
  return withWorkers({ ...hooks, jobs }, async (workers) => {
    const dataset = await loadDataset(path, settings, hooks);
    const { study, labelled, rows, inputs, labelling } = dataset;
    const { main, analyses } = planEvaluation(dataset, settings);
    for (const { train } of main.folds)
      requireTrainable(labelled, train, recipeFor(settings), study.files.tables.events ?? path);
    workers.open(dataset.windows, labelled.label);
    const [results, { renderReport }] = await Promise.all([
      runAll([main, ...analyses.map(({ run }) => run)], dataset, settings, workers, hooks),
      import('./report.node.ts'),
    ]);
    workers.crew.close();

    const predictions = results.get(main) as Predictions;
    const [model] = main.models;
    const { verdict, ...summary } = judge(dataset, predictions, rows, model, settings.seed);
    const metrics: SensorMetrics = {
      format: 1,
      unlit: VERSION,
      signal: 'sensors',
      protocol: settings.protocol,
      simulated: study.settings.simulated,
      model,
      auc: summary.models[model].auc,
      verdict,
      ...summary,
      ...describeData(dataset),
      analyses: analyses.map((analysis) => resultOf(analysis, results, dataset, settings.seed)),
      settings: {
        ...settings,
        model: main.models,
        sensors: inputs,
        folds: main.folds.length,
        quitWindow: labelling.quitWindowDays,
      },
      runtime: workers.crew.runtime,
      command: `unlit evaluate sensors <study> --out <folder> ${flagsFor(options, settings.seed)}`,
    };
    const files = {
      'report.html': renderReport(metrics, dataset, predictions),
      'predictions.csv': inPieces(predictionLines(dataset, predictions)),
    };
    return { metrics, files };
  });
}
