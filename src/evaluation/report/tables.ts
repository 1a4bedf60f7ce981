import { html } from 'hono/html';
import { capitalise, fixed, percent, signed, whole } from '../../core/text.ts';
import type { Comparison } from '../comparison.ts';
import type { Tally } from '../examples.ts';
import type { ModelFigures, Summary } from '../summary.ts';
import type { Phrases } from '../verdict.ts';
import { type Content, estimate, type Html, table } from './elements.ts';

/** What rows were grouped by. */
export interface Group {
  one: string;
  many: string;
}

export const PERSON: Group = { one: 'a person', many: 'people' };

const OUTCOMES: Record<Comparison['outcome'], string> = {
  beats: 'Beats',
  mixed: 'Unclear',
  'does-not-beat': 'Does not beat',
  'too-few-people': 'Too few people',
};

export function outcomeLabel(outcome: Comparison['outcome'], words = OUTCOMES): Html {
  return html`<span class="outcome ${outcome}">${words[outcome]}</span>`;
}

function eachModel({ models, baselines }: Summary, cells: (figures: ModelFigures) => Content[]): Content[][] {
  return [
    ...Object.entries(models).map(([name, figures]) => [name, ...cells(figures)]),
    ...Object.entries(baselines).map(([name, figures]) => [
      html`${name} <small>baseline</small>`,
      ...cells(figures),
    ]),
  ];
}

export function rankingTable(summary: Summary, group = PERSON): Html {
  return table(
    `Ranking, with 95% intervals from resampling ${group.many}`,
    ['Model', 'AUC', 'Average precision', 'AUC within folds', `AUC within ${group.one}, mean`, 'Median'],
    eachModel(summary, (figures) => [
      estimate(figures.auc, figures.aucInterval, fixed),
      estimate(figures.averagePrecision, figures.averagePrecisionInterval, fixed),
      ...[figures.aucWithinFolds, figures.aucWithinPeople, figures.medianPersonAuc].map((value) =>
        fixed(value),
      ),
    ]),
  );
}

export function alertTable(summary: Summary): Html {
  return table(
    'Alerts at the threshold set in training, and calibration',
    [
      'Model',
      'Alerts a day',
      'Events caught',
      'Alerts that were right',
      'Mean risk',
      'Calibration slope',
      'Brier score',
    ],
    eachModel(summary, (figures) => [
      fixed(figures.alertsPerDay, 1),
      ...[figures.eventsCaught, figures.precision, figures.meanRisk].map(percent),
      fixed(figures.calibrationSlope, 2),
      fixed(figures.brier, 4),
    ]),
  );
}

export function accuracyTable(summary: Summary): Html {
  return table(
    'Classification at a risk of 0.5',
    ['Model', 'Accuracy', 'Sensitivity', 'Specificity', 'Precision', 'F1'],
    eachModel(summary, ({ accuracy, sensitivity, specificity, precision, f1 }) =>
      [accuracy, sensitivity, specificity, precision, f1].map((value) => fixed(value)),
    ),
  );
}

export function comparisonTable({ comparisons }: Summary, phrases: Phrases, group = PERSON): Html {
  return table(
    'Gain in AUC over each baseline, or over chance if that is higher, with 95% intervals',
    ['Model', 'Result', 'Baseline', 'Within folds', `Within ${group.one}`],
    comparisons.map(({ model, baseline, outcome, withinFolds, withinPeople }) => [
      model,
      outcomeLabel(outcome),
      phrases[baseline],
      ...[withinFolds, withinPeople].map(({ difference, interval }) =>
        estimate(difference, interval, signed),
      ),
    ]),
  );
}

/** `unit` names a row, in the plural. People are numbered by result, never by id. */
export function peopleTable({ people }: Summary, names: readonly string[], unit: string): Html {
  return table(
    'AUC of each person; a dash means that they had only one class',
    ['Person', capitalise(unit), 'Positive', ...names],
    people.map(({ rows, positives, auc }, index) => [
      `${index + 1}`,
      whole(rows),
      whole(positives),
      ...names.map((name) => fixed(auc[name])),
    ]),
  );
}

export function foldTable({ folds }: Summary, model: string, unit: string, group = PERSON): Html {
  const counts = ({ people, rows, positives }: Tally): string[] => [people, rows, positives].map(whole);
  return table(
    `Folds, with the results of ${model}`,
    [
      'Fold',
      `Training: ${group.many}`,
      unit,
      'positive',
      `Test: ${group.many}`,
      unit,
      'positive',
      'Threshold',
      'AUC',
    ],
    folds.map(({ train, test, auc, threshold }, index) => [
      `${index + 1}`,
      ...counts(train),
      ...counts(test),
      fixed(threshold[model]),
      fixed(auc[model]),
    ]),
  );
}
