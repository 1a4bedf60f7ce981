import { html } from 'hono/html';
import { Random } from '../../core/random.ts';
import { capitalise, fixed, signed } from '../../core/text.ts';
import {
  type Content,
  folded,
  type Html,
  paragraph,
  section,
  table,
} from '../../evaluation/report/elements.ts';
import { type Dataset, MIN_AUTHORS } from './dataset.node.ts';
import { neighbours } from './features/neighbours.ts';
import { FOLD_MEASURES, type FoldMeasure, type PostFigures, type PostMetrics } from './metrics.node.ts';
import { LEARNERS, type LearnerName } from './models.ts';

const LEARNER_TITLES: Record<LearnerName, string> = {
  bayes: 'Naive Bayes',
  logistic: 'Logistic regression',
  c45: 'C4.5',
  svm: 'SVM',
  'boosted-stumps': 'AdaBoost, stumps',
  'boosted-c45': 'AdaBoost, C4.5',
};
const MEASURE_TITLES: Record<FoldMeasure, string> = {
  weightedF1: 'weighted F1',
  auc: 'AUC',
  weightedPrecision: 'weighted precision',
  accuracy: 'accuracy, which is also weighted recall',
};
const TABLED: FoldMeasure[] = ['weightedF1', 'auc'];
const NUMBERED = ['1', '2', '3', '4', '5'];
const ALONE = ['domain', 'author', 'thread'];
const STEMS_SHOWN = 15;

/** Weighted F1 of models 1 and 5, then their AUC. */
const PUBLISHED: Record<LearnerName, number[]> = {
  bayes: [0.67, 0.621, 0.718, 0.724],
  logistic: [0.612, 0.645, 0.631, 0.7],
  c45: [0.669, 0.705, 0.667, 0.695],
  svm: [0.704, 0.744, 0.703, 0.743],
  'boosted-stumps': [0.705, 0.755, 0.774, 0.837],
  'boosted-c45': [0.689, 0.759, 0.755, 0.828],
};

/** Learners by feature sets, leaving out those that were not evaluated. */
function grid(
  { models }: PostMetrics,
  caption: string,
  wanted: readonly string[],
  cell: (own: PostFigures, row: PostFigures[]) => Content | undefined,
): Html | undefined {
  const at = (learner: string, column: string): PostFigures | undefined => models[`${learner}-${column}`];
  const has = (learner: string, column: string): boolean =>
    Boolean(at(learner, column) && cell(models[`${learner}-${column}`], []));
  const columns = wanted.filter((column) => LEARNERS.some((learner) => has(learner, column)));
  const rows = LEARNERS.filter((learner) => columns.some((column) => has(learner, column))).map((learner) => {
    const row = columns.map((column) => at(learner, column));
    return [
      LEARNER_TITLES[learner],
      ...row.map(
        (own) =>
          (own &&
            cell(
              own,
              row.filter((other) => other !== undefined),
            )) ??
          '–',
      ),
    ];
  });
  const header = [
    'Learner',
    ...columns.map((column) => (NUMBERED.includes(column) ? `Model ${column}` : `Only ${column}`)),
  ];
  return rows.length > 0 ? table(caption, header, rows) : undefined;
}

function meanCell(measure: FoldMeasure): Parameters<typeof grid>[3] {
  return ({ byFold: { [measure]: own } }, row) => {
    const isBest = row.length > 1 && row.every(({ byFold }) => byFold[measure].mean <= own.mean);
    return html`${isBest ? html`<strong>${fixed(own.mean)}</strong>` : fixed(own.mean)} <small>(${fixed(own.deviation, 2)})</small>`;
  };
}

function testCell(measure: FoldMeasure): Parameters<typeof grid>[3] {
  return ({ againstModel1 }) => {
    const test = againstModel1?.[measure];
    return (
      test &&
      html`${signed(test.difference)} <small>p ${test.p < 0.001 ? '< 0.001' : `= ${fixed(test.p)}`}</small>`
    );
  };
}

function gridSection(title: string, introduction: string, tables: (Html | undefined)[]): Html | undefined {
  return tables.some(Boolean) ? section(title, paragraph(introduction), ...tables) : undefined;
}

function neighbourTable({ community, rows }: Dataset, { settings }: PostMetrics): Html | undefined {
  const minAuthors = Math.max(MIN_AUTHORS, settings.minAuthors);
  const top = neighbours
    .fit({ community, train: rows, minAuthors, random: new Random(0) })
    .slice(0, STEMS_SHOWN);
  const caption =
    'By information gain, on all labelled posts. Above 1, a stem is commoner around positive posts';
  const lines = top.map(({ stem, ratio }) => [stem, fixed(ratio, 2)]);
  return top.length > 0
    ? folded('The neighbours’ most telling stems', table(caption, ['Stem', 'Between-class ratio'], lines))
    : undefined;
}

export function paperSections(metrics: PostMetrics, dataset: Dataset): (Html | undefined)[] {
  const means = (columns: string[], what: string): (Html | undefined)[] =>
    TABLED.map((measure) =>
      grid(
        metrics,
        `${capitalise(MEASURE_TITLES[measure])} ${what}: mean over folds (standard deviation)`,
        columns,
        meanCell(measure),
      ),
    );
  const tables = means(NUMBERED, 'of each model');
  return [
    gridSection(
      'The paper’s Tables 3 and 4',
      'Model 1 is unigrams and model 2 is Doc2Vec. Model 3 adds domain features to model 1, model 4 author features too, and model 5 thread features as well. Each learner’s best is in bold.',
      tables.some(Boolean) ? [...tables, neighbourTable(dataset, metrics)] : [],
    ),
    gridSection(
      'Gain over model 1',
      'Paired t-tests over folds, as in the paper. Folds share training posts and there are many tests, so these p-values are too small.',
      FOLD_MEASURES.map((measure) =>
        grid(metrics, `Gain in ${MEASURE_TITLES[measure]}`, NUMBERED, testCell(measure)),
      ),
    ),
    gridSection('Each feature set alone', 'Without the post’s unigrams.', means(ALONE, 'of each set')),
  ];
}

export function publishedSection(): Html {
  return section(
    'The published figures, from other data',
    paragraph(
      'Wang et al. (Decision Support Systems, 2019) tested these learners on 2,120 posts from BecomeAnEX, labelled by its members, in ten random folds. Their data is private, so these figures are no target for this study.',
    ),
    table(
      'Published results',
      ['Learner', 'Weighted F1, model 1', 'Model 5', 'AUC, model 1', 'Model 5'],
      LEARNERS.map((learner) => [
        LEARNER_TITLES[learner],
        ...PUBLISHED[learner].map((value) => fixed(value)),
      ]),
    ),
  );
}
