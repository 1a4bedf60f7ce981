import type { PhotoLabel } from '../../core/records.ts';
import { fixed, signed, whole } from '../../core/text.ts';
import type { Correlation } from '../../evaluation/association.ts';
import { type Content, estimate, type Html, table } from '../../evaluation/report/elements.ts';
import { outcomeLabel } from '../../evaluation/report/tables.ts';
import { GROUPS } from './context.ts';
import { EVALUATIONS, type Evaluation, type OutputResult, type PhotoMetrics } from './metrics.node.ts';

export const EVALUATION_TITLES: Record<Evaluation, string> = {
  newPeople: 'New people',
  personalised: 'Personalised',
};

const ADDS = {
  beats: 'Yes',
  mixed: 'Unclear',
  'does-not-beat': 'Nothing',
  'too-few-people': 'Too few people',
};
const PUBLISHED = [
  ['smoking', '0.723', '0.785', '0.827', '0.882'],
  ['craving', '0.522', '0.427', '0.837', '0.789'],
  ['permitted', '0.815', '0.937', '0.932', '0.981'],
  ['outside', '0.929', '0.922', '0.977', '0.956'],
];

export function resultsIn({ outputs }: PhotoMetrics, evaluation: Evaluation): [PhotoLabel, OutputResult][] {
  return Object.entries(outputs).flatMap(([name, own]): [PhotoLabel, OutputResult][] =>
    own[evaluation] ? [[name as PhotoLabel, own[evaluation]]] : [],
  );
}

/** One table for each evaluation that has results and rows. */
function forEach(
  metrics: PhotoMetrics,
  caption: string,
  make: (results: [PhotoLabel, OutputResult][]) => [string[], Content[][]],
): Html[] {
  return EVALUATIONS.flatMap((evaluation) => {
    const results = resultsIn(metrics, evaluation);
    const [header, rows] = results.length > 0 ? make(results) : [[], []];
    return rows.length > 0 ? [table(`${EVALUATION_TITLES[evaluation]}: ${caption}`, header, rows)] : [];
  });
}

export function overviewTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, `${metrics.model}, with 95% intervals from resampling people`, (results) => [
    [
      'Output',
      'AUC',
      'Average precision',
      'Within a person',
      'AUC without the photo',
      'Positive photos',
      'Photos add',
    ],
    results.map(([name, { models, baselines, data, photosAdd }]) => {
      const own = models[metrics.model];
      return [
        name,
        estimate(own.auc, own.aucInterval, fixed),
        estimate(own.averagePrecision, own.averagePrecisionInterval, fixed),
        fixed(own.aucWithinPeople),
        fixed(baselines['no-image'].auc),
        `${whole(data.positives)} of ${whole(data.rows)}`,
        outcomeLabel(photosAdd, ADDS),
      ];
    }),
  ]);
}

export function ablationTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, 'AUC within folds that each group adds', (results) => [
    ['Group', ...results.map(([name]) => name)],
    GROUPS.filter((group) => group in results[0][1].ablation).map((group) => [
      group,
      ...results.map(([, { ablation }]) => signed(ablation[group])),
    ]),
  ]);
}

export function locationTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, 'AUC by location; a dash means one class or too few photos', (results) => [
    ['Location', 'Photos', ...results.map(([name]) => name)],
    results[0][1].locations.map(({ location, photos }) => [
      location,
      whole(photos),
      ...results.map(([, { locations }]) =>
        fixed(locations.find((own) => own.location === location)?.auc ?? Number.NaN),
      ),
    ]),
  ]);
}

function correlationCells({ r, p }: Correlation): string[] {
  return [fixed(r, 2), p < 0.001 ? '< 0.001' : fixed(p)];
}

export function agreementTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, 'rank correlation of a person’s AUCs', (results) => [
    ['Outputs', 'People', 'Spearman’s ρ', 'p'],
    results.flatMap(([name, { agreement }], index) =>
      results.slice(index + 1).flatMap(([other]) => {
        const found = agreement[other];
        return found && Number.isFinite(found.r)
          ? [[`${name} and ${other}`, whole(found.count), ...correlationCells(found)]]
          : [];
      }),
    ),
  ]);
}

export function promptTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, 'AUC without the photos taken at a cigarette', (results) => [
    ['Output', 'All photos', 'Prompted photos'],
    results.flatMap(([name, { auc, aucOnPrompts }]) =>
      aucOnPrompts === undefined ? [] : [[name, fixed(auc), fixed(aucOnPrompts)]],
    ),
  ]);
}

export function relationTables(metrics: PhotoMetrics): Html[] {
  return forEach(metrics, 'correlation with a person’s AUC', (results) => [
    ['Output', 'Entropy of their locations', 'p', 'Information in location about the label', 'p'],
    results
      .filter(([, { relations }]) => Number.isFinite(relations.entropy.r))
      .map(([name, { relations }]) => [
        name,
        ...[relations.entropy, relations.information].flatMap(correlationCells),
      ]),
  ]);
}

export function tuningTable({ tuning }: PhotoMetrics): Html {
  const fineTuned = tuning.some(({ losses }) => losses);
  return table(
    'What the inner folds chose',
    [
      'Fold',
      'Width',
      'Dropout',
      'Learning rate',
      'Epochs',
      ...(fineTuned ? ['Fine-tuning loss by epoch'] : []),
    ],
    tuning.map(({ fold, width, dropout, learningRate, epochs, losses }) => [
      ...[fold, width, dropout, learningRate, epochs].map(String),
      ...(losses ? [losses.map((loss) => fixed(loss)).join(', ')] : []),
    ]),
  );
}

export function publishedTable(): Html {
  return table(
    'Published AUC and average precision (AP)',
    ['Output', 'New people: AUC', 'AP', 'Personalised: AUC', 'AP'],
    PUBLISHED,
  );
}
