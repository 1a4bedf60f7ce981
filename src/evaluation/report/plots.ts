import { html } from 'hono/html';
import { type Rows, take } from '../../core/numbers.ts';
import { capitalise } from '../../core/text.ts';
import type { Predictions } from '../cross-validate.ts';
import { type CurvePoint, calibrationCurve, operatingCurve } from '../curves.ts';
import type { Examples } from '../examples.ts';
import type { Summary } from '../summary.ts';
import { chart, charts, type Line, legend, strokesFor } from './charts.ts';
import type { Html } from './elements.ts';
import { PERSON } from './tables.ts';

const UNIT = [0, 1];
const DIAGONAL: Line['points'] = [
  [0, 0],
  [1, 1],
];

/** ROC, precision-recall, calibration and last either events caught against a budget of alerts, or a given figure. */
export function curvePlots(
  examples: Examples,
  predictions: Predictions,
  rows: Rows,
  summary: Summary,
  last: { alertsPerDay?: number; figure?: Html },
): Html {
  const tested = rows.filter((row) => predictions.fold[row] >= 0);
  const [labels, events] = [take(examples.label, tested), take(examples.event, tested)];
  const strokes = strokesFor(Object.keys(summary.models), Object.keys(summary.baselines));
  const risks = strokes.map(({ name }) => take(predictions.models.get(name)?.risk ?? [], tested));
  const curves = risks.map((risk) => operatingCurve(risk, labels, events));
  const lines = (point: (at: CurvePoint) => [number, number], start: Line['points'] = [[0, 0]]): Line[] =>
    strokes.map((stroke, i) => ({ ...stroke, points: [...start, ...curves[i].map(point)] }));
  const prevalence = summary.data.positives / summary.data.rows;
  const precision = lines((at) => [at.sensitivity, at.precision], []);
  const reliability = strokes
    .map(
      (stroke, i): Line => ({
        ...stroke,
        points: calibrationCurve(risks[i], labels).map((bin) => [bin.predicted, bin.observed]),
      }),
    )
    .filter(({ name }) => name in summary.models);
  const highest = (values: number[]): number[] => [0, Math.min(1, 1.08 * Math.max(...values))];
  const reach = highest(reliability.flatMap(({ points }) => points.flat()));

  // Rare events would otherwise put nine tenths in one corner.
  const scale = prevalence < 0.1 ? 'sqrt' : 'linear';

  const figures = [
    chart({
      title: 'ROC',
      note: 'The diagonal is chance.',
      x: { label: 'False-positive rate', domain: UNIT },
      y: { label: 'Sensitivity', domain: UNIT },
      lines: lines((at) => [at.falsePositiveRate, at.sensitivity]),
      guide: DIAGONAL,
    }),
    chart({
      title: 'Precision and recall',
      note: 'The level line is the share of positives.',
      x: { label: 'Recall', domain: UNIT },
      y: {
        label: 'Precision',
        domain: highest(
          precision.flatMap(({ points }) => points.filter(([recall]) => recall >= 0.02).map(([, y]) => y)),
        ),
      },
      lines: precision,
      guide: [
        [0, prevalence],
        [1, prevalence],
      ],
    }),
    chart({
      title: 'Calibration',
      note: 'By tenth of predicted risk. The diagonal is perfect.',
      x: { label: 'Predicted risk', domain: reach, type: scale },
      y: { label: 'Observed rate', domain: reach, type: scale },
      lines: reliability,
      dots: reliability,
      guide: [
        [0, 0],
        [reach[1], reach[1]],
      ],
    }),
  ];
  const { alertsPerDay, figure } = last;
  if (figure) figures.push(figure);
  if (alertsPerDay !== undefined) {
    const { days, positives } = summary.data;
    const most = Math.min(summary.data.rows / days, Math.max(4 * alertsPerDay, (1.5 * positives) / days));
    figures.push(
      chart({
        title: 'Events caught against alerts a day',
        note: `The upright line is the budget of ${alertsPerDay} a day.`,
        x: { label: 'Alerts a person a day', domain: [0, most] },
        y: { label: 'Share of events caught', domain: UNIT },
        lines: lines((at) => [at.alerts / days, at.caught]),
        guide:
          alertsPerDay <= most
            ? [
                [alertsPerDay, 0],
                [alertsPerDay, 1],
              ]
            : [],
      }),
    );
  }
  return html`${legend(strokes)}${charts(figures)}`;
}

/** Each person's AUC under the leading model and under one baseline. */
export function peoplePlot(summary: Summary, model: string, baseline: string, group = PERSON): Html {
  const people = summary.people.filter(({ auc }) => Number.isFinite(auc[model]));
  const [lead, rival] = strokesFor([model], [baseline]);
  const above = people.filter(({ auc }) => auc[model] > auc[baseline]).length;
  return chart({
    title: `AUC of each ${group.one.split(' ')[1]}`,
    note: `Blue (${model}) is above grey (${baseline}) for ${above} of ${people.length}.`,
    x: {
      label: `${capitalise(group.many)}, best first`,
      domain: [0.5, people.length + 0.5],
      tickFormat: 'd',
      ticks: Math.min(people.length, 8),
      grid: false,
    },
    y: { label: 'AUC', domain: UNIT },
    dots: [lead, rival].map((stroke) => ({
      ...stroke,
      points: people.map(({ auc }, i) => [i + 1, auc[stroke.name]]),
    })),
    guide: [
      [0.5, 0.5],
      [people.length + 0.5, 0.5],
    ],
  });
}
