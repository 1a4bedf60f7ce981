import { dot, line, ruleX } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { fixed, percent, whole } from '../../../../core/text.ts';
import type { Calibration, Group, LiveCalibration } from '../../../../server/models/calibration.node.ts';
import { Table } from '../../kit.ts';
import { Chart, COLOURS } from '../../ui/chart.tsx';

export type Outcome = NonNullable<LiveCalibration['outcome']>;

export function formatFor({ isYesNo }: Outcome): (value: number) => string {
  return isYesNo ? percent : (value) => fixed(value, 2);
}

export function CalibrationChart({ model, outcome }: { model: Calibration; outcome: Outcome }): ReactNode {
  const [{ bands }, format] = [model, formatFor(outcome)];
  const isComparable = model.verdict !== 'not-comparable';
  const label = outcome.isSmoking ? 'Said they smoked' : 'Mean outcome';
  const most = Math.min(1, 1.1 * Math.max(...bands.map(({ predicted }) => predicted)));
  const ideal = isComparable ? [0, most] : [];
  return (
    <Chart
      alt={`${label}, by logged risk: ${bands.map((band) => `${format(band.observed)} at ${percent(band.predicted)}`).join(', ')}.`}
      legend={[
        { label: 'Observed, with its 95% interval', colour: COLOURS.accent },
        ...(isComparable ? [{ label: 'Perfect calibration (dashed)', colour: COLOURS.soft }] : []),
      ]}
      options={() => ({
        height: 300,
        marginLeft: 48,
        marginTop: 28,
        marginBottom: 42,
        x: { domain: [0, most], tickFormat: '%', ticks: 5, label: 'Logged risk' },
        y: {
          zero: outcome.isYesNo,
          nice: true,
          grid: true,
          ticks: 5,
          tickFormat: outcome.isYesNo ? '%' : undefined,
          label,
        },
        marks: [
          line(ideal, { x: Number, y: Number, stroke: COLOURS.soft, strokeDasharray: '4 4' }),
          ruleX(bands, {
            x: 'predicted',
            y1: (band: Group) => band.interval[0],
            y2: (band: Group) => band.interval[1],
            stroke: COLOURS.accent,
            strokeWidth: 2,
          }),
          dot(bands, { x: 'predicted', y: 'observed', r: 4.5, fill: COLOURS.accent }),
        ],
      })}
      table={
        <Table
          label="Outcomes by logged risk"
          rows={bands}
          columns={[
            { header: 'Mean risk', cell: (band) => percent(band.predicted) },
            { header: label, numeric: true, cell: (band) => format(band.observed) },
            { header: '95% interval', numeric: true, cell: (band) => band.interval.map(format).join(' to ') },
            { header: 'Outcomes', numeric: true, cell: (band) => whole(band.outcomes) },
            { header: 'People', numeric: true, cell: (band) => whole(band.people) },
          ]}
        />
      }
    />
  );
}
