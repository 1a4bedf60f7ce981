import { csvCell, inPieces } from '../../core/csv.ts';
import { groupRows, take } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { Files } from '../../core/output.node.ts';
import { Progress } from '../../core/progress.ts';
import { Random } from '../../core/random.ts';
import { DAY, isoTime } from '../../core/time.ts';
import { VERSION } from '../../core/version.node.ts';
import { flagsFor } from '../options.ts';
import type { WorkHooks } from '../signal.node.ts';
import { personalisationCurve } from './analyses.node.ts';
import { type Dataset, loadDataset } from './dataset.node.ts';
import { FINE_TUNED, fitJob, foldsByPerson, type Job, requirePeople, variantFor } from './fit.node.ts';
import { withPhotoCrew } from './look.node.ts';
import { EVALUATIONS, type PhotoMetrics } from './metrics.node.ts';
import type { Variant } from './nested.ts';
import { checkTogether, type EvaluateSettings, evaluateOptions } from './options.ts';
import { type Tested, testedOutput } from './predictions.node.ts';
import { OVERSAMPLED, overallVerdict, resultOf } from './results.node.ts';

const DEFAULT_FOLDS = 5;
const FEWEST_PERSONAL_PHOTOS = 20;

/** The named models, and the first of them without each group of features in turn. */
function variantsFor(
  dataset: Dataset,
  { model = ['quiteye'], ablation }: EvaluateSettings,
  known: boolean,
): Variant[] {
  const named = model.map((name) => variantFor(dataset, name, known));
  const { groups } = named[0];
  const dropped = groups.filter((group) => ablation || group === 'image');
  return [
    ...named,
    ...dropped.map((group) => ({ name: `no-${group}`, groups: groups.filter((other) => other !== group) })),
  ];
}

function newPeopleJobs(dataset: Dataset, settings: EvaluateSettings): Job[] {
  const people = requirePeople(dataset, Math.max(3, settings.folds ?? 0), 'Add people, or lower --folds.');
  const folds = settings.folds ?? Math.min(DEFAULT_FOLDS, people);
  if (folds === 2) requirePeople(dataset, 4, 'Use --folds 3.');
  const variants = variantsFor(dataset, settings, false);
  return foldsByPerson(dataset, dataset.rows, folds, new Random(settings.seed, 'folds')).map(
    (fold, index) => ({ ...fold, name: `${index + 1}`, variants, known: false, personalises: true }),
  );
}

/** Each person's first days against their later ones. A label that arrived after those days is not trained on. */
function personalisedJobs(dataset: Dataset, settings: EvaluateSettings): Job[] {
  const { photos, rows, data } = dataset;
  const starts = new Map(
    [...groupRows(rows, data.person)].map(([person, [first]]) => [
      person,
      Math.floor(photos[first].wall / DAY) * DAY,
    ]),
  );
  const isEarly = (row: number, delay = 0): boolean =>
    photos[row].wall + delay < Number(starts.get(data.person[row])) + settings.personalDays * DAY;
  const train = rows.filter((row) => isEarly(row, photos[row].received - photos[row].time));
  const test = rows.filter((row) => !isEarly(row));
  if (Math.min(train.length, test.length) < FEWEST_PERSONAL_PHOTOS) return [];
  return [
    {
      train,
      test,
      name: 'personalised',
      variants: variantsFor(dataset, settings, true),
      known: true,
      personalises: settings.protocol === 'honest',
    },
  ];
}

/** `tested` is by evaluation, then by output. */
function* predictionLines(
  { photos, outputs, data }: Dataset,
  tested: Tested[][],
  model: string,
): Generator<string> {
  yield [
    'participant,time,file,evaluation,fold',
    ...outputs.flatMap((name) => [`${name}_label`, name]),
  ].join();
  for (const [evaluation, byOutput] of tested.entries()) {
    for (const [row, { person, time, file, id }] of photos.entries()) {
      const fold = byOutput[0].predictions.fold[row];
      if (fold < 0) continue;
      const labels = take(
        data.labels.values,
        outputs.map((_, output) => row * outputs.length + output),
      );
      const results = byOutput.flatMap(({ predictions }, output) => [
        labels[output] < 0 ? '' : labels[output],
        predictions.models.get(model)?.risk[row],
      ]);
      yield [
        csvCell(person.id),
        isoTime(time),
        csvCell(file || id),
        EVALUATIONS[evaluation],
        fold + 1,
        ...results,
      ].join();
    }
  }
}

export function evaluate(
  path: string,
  options: Record<string, unknown>,
  hooks: WorkHooks,
): Promise<{ metrics: PhotoMetrics; files: Files }> {
  const settings = parseOptions(evaluateOptions, options);
  checkTogether(options);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    const dataset = await loadDataset(
      path,
      settings,
      { backbone: false, named: options.backbone !== undefined },
      crew,
      hooks,
    );
    const fitting = { dataset, settings, crew, hooks, progress: new Progress(hooks.onProgress) };
    const plans = [newPeopleJobs(dataset, settings), personalisedJobs(dataset, settings)].filter(
      (jobs) => jobs.length > 0,
    );
    const [outcomes, { renderReport }] = await Promise.all([
      Promise.all(
        plans.map((jobs) =>
          Promise.all(jobs.map(async (job) => ({ job, fitted: await fitJob(job, fitting) }))),
        ),
      ),
      import('./report.node.ts'),
    ]);
    crew.close();

    const { jobs: _, backbone: __, model: named = ['quiteye'], ...rest } = settings;
    const models = [...(settings.fineTune ? [FINE_TUNED] : []), ...named];
    const tested = outcomes.map((outcome) =>
      dataset.outputs.map((___, output) => testedOutput(dataset, outcome, output)),
    );
    const results = dataset.outputs.map((___, output) => {
      const [newPeople, personalised] = tested.map((byOutput) =>
        resultOf(dataset, byOutput, output, models, named[0], settings.seed),
      );
      return {
        newPeople,
        personalised: Number.isNaN(personalised?.auc) ? undefined : personalised,
        personalisation: personalisationCurve(dataset, outcomes[0], output),
      };
    });
    const outputs = Object.fromEntries(dataset.outputs.map((name, output) => [name, results[output]]));
    const [{ newPeople: leading }] = results;
    const metrics: PhotoMetrics = {
      format: 1,
      unlit: VERSION,
      signal: 'photos',
      protocol: settings.protocol,
      simulated: dataset.study.settings.simulated,
      model: models[0],
      output: dataset.outputs[0],
      auc: leading.auc,
      verdict: overallVerdict(outputs),
      notices: dataset.outputs.includes('smoking') ? [OVERSAMPLED] : [],
      models: leading.models,
      baselines: leading.baselines,
      outputs,
      photos: {
        used: dataset.photos.length,
        unreadable: dataset.unreadable,
        unlabelled: dataset.unlabelled,
        people: new Set(dataset.data.person).size,
      },
      backbone: { architecture: dataset.backbone?.architecture, hash: dataset.backboneHash },
      tuning: outcomes
        .flat()
        .map(({ job, fitted: [first] }) => ({ fold: job.name, ...first.settings, losses: first.losses })),
      settings: { ...rest, model: named, folds: plans[0].length },
      runtime: crew.runtime,
      command: `unlit evaluate photos <study> --out <folder> ${flagsFor({ ...options, backbone: options.backbone && '<backbone>' }, settings.seed)}`,
    };
    const files = {
      'report.html': await renderReport(metrics, dataset, tested),
      'predictions.csv': inPieces(predictionLines(dataset, tested, models[0])),
    };
    return { metrics, files };
  });
}
