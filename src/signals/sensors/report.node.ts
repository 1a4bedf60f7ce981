import { counted, countedPeople, fixed, percent, whole } from '../../core/text.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { charts } from '../../evaluation/report/charts.ts';
import {
  type Content,
  estimate,
  folded,
  type Html,
  paragraph,
  section,
  table,
} from '../../evaluation/report/elements.ts';
import { methodSection, renderPage, SIMULATED_NOTICE } from '../../evaluation/report/page.ts';
import { curvePlots, peoplePlot } from '../../evaluation/report/plots.ts';
import {
  accuracyTable,
  alertTable,
  comparisonTable,
  foldTable,
  outcomeLabel,
  peopleTable,
  rankingTable,
} from '../../evaluation/report/tables.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import type { Dataset } from './dataset.node.ts';
import { methodRows, splitPhrase } from './method.node.ts';
import type { SensorMetrics, Topic } from './metrics.node.ts';

const PAPER_NOTICE =
  'The paper’s protocol flatters a live system: each window holds the moment of its own report, the same people are in training and test, and risks are relative to a balanced sample. For new people in real time, leave out --protocol paper.';

const TOPICS: Record<Topic, [title: string, introduction: string]> = {
  paper: [
    'The paper’s further tests',
    'The same models on every window at its natural prevalence, and models tested on people they have not seen.',
  ],
  phases: [
    'Before and after quitting',
    'Before quitting the event is a cigarette. After it, it is a lapse or a high craving.',
  ],
  sensors: ['Sensor sets', 'One model refitted on each set of inputs, on the same folds.'],
  subgroups: [
    'Subgroups',
    'The main predictions, by group. A group of fewer than three people with events is not shown.',
  ],
};

const FLOW: [keyof SensorMetrics['flow'], string][] = [
  ['mostlyMissing', 'Left out: most minutes missing'],
  ['quitWindow', 'Left out: in the quit window'],
  ['reportInGap', 'Left out: a report just after the window'],
  ['silentDay', 'Left out: a day with no report or answer'],
  ['smokingPhoto', 'Left out: a photo of smoking, but no event'],
  ['otherPhase', 'Left out: the other phase'],
  ['downSampled', 'Left out: down-sampling'],
];

function topicSection({ analyses, protocol }: SensorMetrics, topic: Topic): Html | undefined {
  const lines = analyses.filter((analysis) => analysis.topic === topic);
  if (lines.length === 0) return undefined;
  const paper = protocol === 'paper';
  const rows = lines.flatMap((line): Content[][] => {
    if ('skipped' in line) return [];
    const others =
      topic === 'sensors' || topic === 'subgroups' || !paper
        ? []
        : Object.keys(line.models).filter((name) => name !== line.model);
    return [line.model, ...others].map((name) => {
      const figures = line.models[name];
      return [
        others.length > 0 ? `${line.title}: ${name}` : line.title,
        estimate(figures.auc, figures.aucInterval, fixed),
        ...(paper
          ? [figures.accuracy, figures.precision]
          : [figures.aucWithinPeople, figures.averagePrecision]
        ).map((value) => fixed(value)),
        `${whole(line.data.positives)} of ${whole(line.data.rows)}`,
        name === line.model ? outcomeLabel(line.verdict.outcome) : '',
      ];
    });
  });
  const [title, introduction] = TOPICS[topic];
  const model = lines.flatMap((line) => ('model' in line ? line.model : []))[0];
  const header = [
    'Data',
    'AUC',
    ...(paper ? ['Accuracy', 'Precision'] : ['Within a person', 'Average precision']),
    'Positive windows',
    'Against all baselines',
  ];
  return section(
    title,
    paragraph(introduction),
    model && table(`${title}: ${model}`, header, rows),
    ...lines.map((line) =>
      'skipped' in line ? paragraph(`“${line.title}” could not be evaluated: ${line.skipped}.`) : undefined,
    ),
  );
}

function dataSection(metrics: SensorMetrics): Html {
  const { flow, coverage, data } = metrics;
  const shares = Object.entries(coverage).map(([sensor, share]) => `${sensor} ${percent(share)}`);
  return section(
    'Data',
    paragraph(
      `The windows used foretell ${whole(flow.eventsWithWindow)} of ${counted(flow.events, 'event')}; “events caught” is a share of those. Windows that have each sensor: ${shares.join(', ')}.`,
    ),
    table(
      'From readings to tested windows',
      ['Step', 'Count'],
      [
        ['Sensor rows', whole(flow.readings)],
        ['Five-minute windows', whole(flow.windows)],
        ...FLOW.filter(([key]) => flow[key] > 0).map(([key, label]) => [label, whole(flow[key])]),
        ['Tested', whole(data.rows)],
        ['Tested and positive', `${whole(data.positives)} (${percent(data.positives / data.rows)})`],
      ],
    ),
    foldTable(metrics, metrics.model, 'windows'),
  );
}

function publishedSection(): Html {
  return section(
    'The published figures, from other data',
    paragraph(
      'Abo-Tabik, Costen and Benn (Scientific Reports, 2026) tested a 1D-CNN-BiLSTM on the phones of 17 smokers. Their data is private and their classes were balanced, so these figures are no target for this study.',
    ),
    table(
      'Published accuracy',
      ['Task', 'Accuracy'],
      [
        ['Smoking before quitting', '0.85'],
        ['Lapses and high cravings after quitting', '0.77'],
      ],
    ),
  );
}

export function renderReport(
  metrics: SensorMetrics,
  { labelled, rows }: Dataset,
  predictions: Predictions,
): string {
  const { model, data, settings } = metrics;
  const own = metrics.models[model];
  const paper = metrics.protocol === 'paper';
  return renderPage({
    title: 'Unlit: smoking risk from phone sensors',
    kicker: `${countedPeople(data.people)}, ${counted(data.rows, 'window')}, ${splitPhrase(settings)}`,
    notices: [...(metrics.simulated ? [SIMULATED_NOTICE] : []), ...(paper ? [PAPER_NOTICE] : [])],
    verdict: metrics.verdict,
    keyFigures: [
      ['AUC', fixed(own.auc)],
      ['Average precision', fixed(own.averagePrecision)],
      ['Positive windows', percent(data.positives / data.rows)],
      paper
        ? ['Accuracy', fixed(own.accuracy)]
        : [`Caught at ${fixed(own.alertsPerDay, 1)} alerts a day`, percent(own.eventsCaught)],
    ],
    sections: [
      section('Models', rankingTable(metrics), paper ? accuracyTable(metrics) : alertTable(metrics)),
      section(
        'Against the baselines',
        paragraph(
          'A model beats a baseline when both intervals lie above zero. Comparing within folds and within a person gives no credit for telling heavy smokers from light ones.',
        ),
        comparisonTable(metrics, BASELINE_PHRASES),
      ),
      section(
        'Curves',
        curvePlots(labelled, predictions, rows, metrics, {
          alertsPerDay: paper ? undefined : settings.alertsPerDay,
        }),
      ),
      section(
        'People',
        charts([
          peoplePlot(metrics, model, 'time-of-day'),
          paragraph(
            `The median person’s AUC is ${fixed(own.medianPersonAuc)}. People are numbered by their result, never by their id, and those with only one class have no AUC.`,
          ),
        ]),
        folded('Each person’s figures', peopleTable(metrics, [...predictions.models.keys()], 'windows')),
      ),
      ...(Object.keys(TOPICS) as Topic[]).map((topic) => topicSection(metrics, topic)),
      dataSection(metrics),
      publishedSection(),
      methodSection(methodRows(settings), metrics),
    ],
  });
}
