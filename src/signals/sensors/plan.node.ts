import { UnlitError } from '../../core/errors.ts';
import { concatRows, type Rows } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { countedPeople } from '../../core/text.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { type Fold, groupedFolds, overTimeFolds, randomFolds } from '../../evaluation/splits.ts';
import { subgroups } from '../../evaluation/subgroups.ts';
import { type Dataset, inPhase } from './dataset.node.ts';
import { PHASES } from './labels.ts';
import type { Topic } from './metrics.node.ts';
import { defaultModels } from './models.node.ts';
import type { EvaluateSettings, ModelName } from './options.ts';
import { type Input, sensorsAmong } from './series.ts';

const DEFAULT_FOLDS = { people: 5, time: 3 };

/** One cross-validation. */
export interface Run {
  folds: Fold[];
  models: ModelName[];
  inputs: Input[];
}

/** One line of results: some of the rows that a run tested. */
export interface Analysis {
  topic: Topic;
  title: string;
  run: Run;
  rows: Rows;
  /** The model that the line is about, if not the run's first. */
  model?: ModelName;
}

function foldsByPerson(
  { labelled, study }: Dataset,
  rows: Rows,
  settings: EvaluateSettings,
  strict: boolean,
): Fold[] {
  const people = countDistinct(labelled.person, rows);
  const wanted =
    settings.split === 'leave-one-out' ? people : (settings.folds ?? Math.min(people, DEFAULT_FOLDS.people));
  if (strict && people < Math.max(2, wanted)) {
    throw new UnlitError(
      'not-enough-data',
      `Too few people: ${Math.max(2, wanted)} folds need as many, and labelled windows come from ${countedPeople(people)}.`,
      people >= 3
        ? `Use --folds ${people} or fewer.`
        : 'Add people: a test on new people needs at least 3 with events.',
      { file: study.files.tables.participants ?? study.path },
    );
  }
  return groupedFolds(
    rows,
    labelled.person,
    labelled.label,
    Math.min(wanted, people),
    new Random(settings.seed, 'folds'),
  );
}

function foldsOf(dataset: Dataset, rows: Rows, settings: EvaluateSettings): Fold[] {
  const { labelled } = dataset;
  if (settings.protocol === 'paper') {
    const folds = Math.min(settings.folds ?? DEFAULT_FOLDS.people, rows.length);
    return randomFolds(rows, labelled.label, folds, new Random(settings.seed, 'folds'));
  }
  if (settings.split !== 'time') return foldsByPerson(dataset, rows, settings, true);
  return overTimeFolds(
    rows,
    labelled.person,
    labelled.time,
    labelled.knownAt,
    settings.folds ?? DEFAULT_FOLDS.time,
  );
}

function phaseAnalyses(dataset: Dataset, main: Run, settings: EvaluateSettings): Analysis[] {
  const { labelled } = dataset;
  const [before, after] = PHASES.map((phase) => inPhase(labelled, dataset.rows, phase));
  if (before.length === 0 || after.length === 0) return [];
  const run = (folds: Fold[]): Run => ({ ...main, folds });
  const byPerson = settings.protocol === 'honest' && settings.split !== 'time';
  // By person, the models of the first phase score both phases of the people they have not seen.
  const [first, second] = byPerson
    ? PHASES.map((phase) =>
        run(
          main.folds.map(({ train, test }) => ({
            train: inPhase(labelled, train, phase),
            test: phase === 'before' ? test : inPhase(labelled, test, phase),
          })),
        ),
      )
    : [before, after].map((rows) => run(foldsOf(dataset, rows, settings)));
  return [
    { topic: 'phases', title: 'Trained and tested before quitting', run: first, rows: before },
    { topic: 'phases', title: 'Trained and tested after quitting', run: second, rows: after },
    {
      topic: 'phases',
      title: 'Trained before, tested after',
      run: byPerson ? first : run([{ train: before, test: after }]),
      rows: after,
    },
    { topic: 'phases', title: 'Trained on both, tested before', run: main, rows: before },
    { topic: 'phases', title: 'Trained on both, tested after', run: main, rows: after },
  ];
}

function sensorAnalyses(dataset: Dataset, main: Run, folds: Fold[]): Analysis[] {
  const sensors = sensorsAmong(dataset.inputs);
  const motion = sensors.filter((sensor) => sensor !== 'light');
  const sets = [...sensors.map((sensor) => [sensor]), motion, sensors, dataset.inputs].filter(
    (set) => set.length > 0,
  );
  // The blend's trees stand in for it: a network for every set would take many times as long.
  const model = main.models[0] === 'blend' ? 'trees' : main.models[0];
  return [...new Map(sets.map((inputs) => [inputs.join(' + '), inputs]))].map(([title, inputs]) => ({
    topic: 'sensors',
    title,
    run:
      inputs.length === dataset.inputs.length && main.models.includes(model)
        ? main
        : { folds, models: [model], inputs },
    rows: dataset.rows,
    model,
  }));
}

/** Lets the folds of the balanced sample also score the windows that down-sampling left out. */
function withTheRest({ natural, rows, labelled }: Dataset, folds: Fold[], seed: number): Fold[] {
  const sampled = new Set(rows);
  const rest = randomFolds(
    natural.filter((row) => !sampled.has(row)),
    labelled.label,
    folds.length,
    new Random(seed, 'rest'),
  );
  return folds.map(({ train, test }, fold) => ({ train, test: concatRows([test, rest[fold].test]) }));
}

/** The main cross-validation, and every further line of results that the report shows. */
export function planEvaluation(
  dataset: Dataset,
  settings: EvaluateSettings,
): { main: Run; analyses: Analysis[] } {
  const { rows, natural, inputs, labelled, people } = dataset;
  const paper = settings.protocol === 'paper';
  const folds = foldsOf(dataset, rows, settings);
  const main = {
    folds: paper ? withTheRest(dataset, folds, settings.seed) : folds,
    models: settings.model ?? defaultModels(settings),
    inputs,
  };
  const paperAnalyses = (): Analysis[] => [
    { topic: 'paper', title: 'Without down-sampling', run: main, rows: natural },
    {
      topic: 'paper',
      title: 'New smokers',
      run: { ...main, folds: foldsByPerson(dataset, rows, settings, false) },
      rows,
    },
  ];
  return {
    main,
    analyses: [
      ...(paper ? paperAnalyses() : []),
      ...phaseAnalyses(dataset, main, settings),
      ...((settings.compareSensors ?? !settings.model) ? sensorAnalyses(dataset, main, folds) : []),
      ...subgroups(labelled, rows, people).map(
        ([title, own]): Analysis => ({ topic: 'subgroups', title, run: main, rows: own }),
      ),
    ],
  };
}
