import * as Plot from '@observablehq/plot';
import type { ReactNode } from 'react';
import type { Share } from '../../../../trial/abstinence/proportions.ts';
import { Table } from '../../kit.ts';
import { Chart, COLOURS } from '../../ui/chart.tsx';

export interface Interval extends Share {
  label: string;
  /** The figures in words. */
  text: string;
  colour?: string;
}

interface IntervalsProps {
  rows: Interval[];
  x: Plot.ScaleOptions;
  /** Where there is no effect. */
  none?: number;
  table?: ReactNode;
}

/** A forest plot. Each label stands above its bar, which leaves a phone room for both. */
export function Intervals({ rows, x, none, table }: IntervalsProps): ReactNode {
  const y = (_: Interval, index: number): number => index;
  const colour = (own: Interval): string => own.colour ?? COLOURS.accent;
  return (
    <Chart
      alt={rows.map(({ label, text }) => `${label}: ${text}`).join('. ')}
      table={table}
      options={(width) => ({
        height: 46 * rows.length + 50,
        marginTop: 10,
        marginLeft: 14,
        marginRight: 14,
        marginBottom: 40,
        x: { nice: true, grid: true, ticks: width / 90, labelAnchor: 'center', labelArrow: 'none', ...x },
        y: { type: 'band', axis: null, padding: 0 },
        color: { type: 'identity' },
        marks: [
          Plot.ruleX(none === undefined ? [] : [none], { stroke: COLOURS.soft, strokeDasharray: '3 3' }),
          Plot.ruleY(rows, { y, x1: 'lower', x2: 'upper', dy: 8, stroke: colour, strokeWidth: 2 }),
          Plot.dot(rows, { y, x: 'estimate', dy: 8, fill: colour, r: 4.5 }),
          Plot.text(rows, {
            y,
            text: ({ label, text }) => `${label}: ${text}`,
            frameAnchor: 'left',
            dy: -9,
            fill: 'var(--ink)',
            stroke: COLOURS.card,
            strokeWidth: 5,
            lineWidth: (width - 14) / 13,
            textOverflow: 'ellipsis-middle',
          }),
        ],
      })}
    />
  );
}

/** Rows of text, with the header first. */
export function TextTable({
  label,
  rows: [header, ...rows],
}: {
  label: string;
  rows: string[][];
}): ReactNode {
  const columns = header.map((name, index) => ({
    header: name,
    numeric: index > 0,
    cell: (row: string[]) => row[index],
  }));
  return <Table label={label} columns={columns} rows={rows} />;
}
