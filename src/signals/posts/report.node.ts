import { STATUSES } from '../../core/records.ts';
import { capitalise, counted, fixed, percent, whole } from '../../core/text.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { type Html, paragraph, section, table } from '../../evaluation/report/elements.ts';
import { methodSection, renderPage, SIMULATED_NOTICE } from '../../evaluation/report/page.ts';
import { curvePlots, peoplePlot } from '../../evaluation/report/plots.ts';
import { comparisonTable, foldTable, rankingTable } from '../../evaluation/report/tables.ts';
import type { Summary } from '../../evaluation/summary.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { examplesOf } from './cross-validate.node.ts';
import { type Dataset, MIN_AUTHORS } from './dataset.node.ts';
import { groupOf, methodRows, splitPhrase } from './method.node.ts';
import type { PostMetrics } from './metrics.node.ts';
import { paperSections, publishedSection } from './paper-report.node.ts';
import { tellingWords } from './telling.ts';

const MOST_MODELS_PLOTTED = 5;
const WORDS_SHOWN = 15;

function notices({ simulated, settings: { split, retrospective } }: PostMetrics): string[] {
  const flatteries = [
    split === 'random' && 'The same authors and threads are in training and test.',
    retrospective && 'Replies that came after a post are read, which a live system cannot do.',
  ].filter(Boolean);
  return [
    ...(simulated ? [SIMULATED_NOTICE] : []),
    ...(flatteries.length > 0
      ? [
          `${flatteries.join(' ')} So these figures may flatter the model. The default evaluation is of new authors, as they post.`,
        ]
      : []),
  ];
}

/** The paper's 48 models have tables of their own; everything else shows the first few. */
function leading(summary: Summary): Summary {
  const models = Object.fromEntries(Object.entries(summary.models).slice(0, MOST_MODELS_PLOTTED));
  return { ...summary, models, comparisons: summary.comparisons.filter(({ model }) => model in models) };
}

function decisionTable({ models, baselines }: PostMetrics, shown: Summary): Html {
  return table(
    'Decisions at a chance of 0.5, and calibration',
    ['Model', 'Weighted F1', 'Accuracy', 'Sensitivity', 'Specificity', 'Calibration slope', 'Brier score'],
    [...Object.keys(shown.models), ...Object.keys(baselines)].map((name) => {
      const { weightedF1, accuracy, sensitivity, specificity, calibrationSlope, brier } =
        models[name] ?? baselines[name];
      return [
        name,
        ...[weightedF1, accuracy, sensitivity, specificity].map((value) => fixed(value)),
        fixed(calibrationSlope, 2),
        fixed(brier),
      ];
    }),
  );
}

function classSection({ classes, model, data }: PostMetrics): Html | undefined {
  if (!classes) return undefined;
  return section(
    'Three classes',
    paragraph(
      'A post is taken for quit if that is more likely than not, and otherwise for the likelier of smoking and unclear.',
    ),
    table(
      `Each class against the other two, under ${model}`,
      [
        'Label',
        ...STATUSES.map((status) => `Taken for ${status}`),
        'AUC',
        'F1',
        'Share of posts',
        'Mean chance',
        'Calibration slope',
      ],
      STATUSES.map((status) => {
        const { takenFor, auc, f1, posts, meanChance, calibrationSlope } = classes[status];
        const counts = STATUSES.map((taken) => whole(takenFor[taken]));
        return [
          status,
          ...counts,
          fixed(auc),
          fixed(f1),
          percent(posts / data.rows),
          percent(meanChance),
          fixed(calibrationSlope, 2),
        ];
      }),
    ),
  );
}

function wordSection({ community, rows }: Dataset, { settings }: PostMetrics): Html | undefined {
  const minAuthors = Math.max(MIN_AUTHORS, settings.minAuthors);
  const telling = tellingWords(community, rows, minAuthors).filter(({ strength }) => strength > 2);
  const lines = (settings.label ? ['1', '0'] : STATUSES).map((name, index) => [
    name,
    telling
      .filter(({ label }) => label === index)
      .slice(0, WORDS_SHOWN)
      .map(({ word }) => word)
      .join(', ') || '–',
  ]);
  const caption = `The words most typical of each label, among those that ${minAuthors} or more authors used`;
  return telling.length > 0
    ? section('Telling words', table(caption, ['Label', 'Words'], lines, 'prose'))
    : undefined;
}

export function renderReport(
  metrics: PostMetrics,
  summary: Summary,
  dataset: Dataset,
  predictions: Predictions,
): string {
  const { model, data, settings, community, people } = metrics;
  const own = metrics.models[model];
  const group = groupOf(settings.split);
  const shown = leading(summary);
  const figure = people.length > 0 ? peoplePlot(summary, model, 'time-span', group) : undefined;
  return renderPage({
    title: settings.label
      ? `Unlit: “${settings.label}” from community posts`
      : 'Unlit: quit status from community posts',
    kicker: `${counted(data.rows, 'labelled post')}, ${splitPhrase(settings)}`,
    notices: notices(metrics),
    verdict: metrics.verdict,
    keyFigures: [
      ['AUC', fixed(own.auc)],
      ['Weighted F1', fixed(own.weightedF1)],
      ['Average precision', fixed(own.averagePrecision)],
      [settings.label ? 'Positive posts' : 'Posts labelled quit', percent(data.positives / data.rows)],
    ],
    sections: [
      ...paperSections(metrics, dataset),
      section('Models', rankingTable(shown, group), decisionTable(metrics, shown)),
      classSection(metrics),
      section(
        'Against the baselines',
        paragraph(
          `A model beats a baseline when both intervals lie above zero. ${capitalise(group.many)} with posts of both classes: ${whole(people.length)}; with fewer than five, the comparison within folds decides alone.`,
        ),
        comparisonTable(shown, BASELINE_PHRASES, group),
      ),
      section('Curves', curvePlots(examplesOf(dataset), predictions, dataset.rows, shown, { figure })),
      wordSection(dataset, metrics),
      section(
        'Data',
        paragraph(
          `The community has ${counted(community.posts, 'post')} in ${counted(community.threads, 'thread')}, by ${counted(community.authors, 'author')}. Posts with no author: ${whole(community.withoutAuthor)}. Unlabelled posts serve only as context.`,
        ),
        foldTable(summary, model, 'posts', group),
      ),
      publishedSection(),
      methodSection(methodRows(metrics), metrics),
    ],
  });
}
