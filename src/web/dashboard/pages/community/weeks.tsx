import { rectY, ruleY } from '@observablehq/plot';
import { type ReactNode, useState } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { STATUSES } from '../../../../core/records.ts';
import { counted, whole } from '../../../../core/text.ts';
import { DAY, WEEK } from '../../../../core/time.ts';
import type { Overview } from '../../../../server/community/contract.ts';
import { Card, Field, formatDate, Table } from '../../kit.ts';
import { Chart, COLOURS, SERIES } from '../../ui/chart.tsx';
import { CODES } from './words.ts';

type Week = Overview['weeks'][number];
type Unit = 'posts' | 'members';

const FEWEST_WEEKS = 12;
const PERIODS = { 'Latest 26 weeks': 26, 'Latest 2 years': 104, 'All time': Number.POSITIVE_INFINITY };
const LEGEND = [
  { label: CODES.quit.name, colour: SERIES[0] },
  { label: CODES.smoking.name, colour: SERIES[1] },
  { label: CODES.unclear.name, colour: SERIES[5] },
  { label: 'Not broken down', colour: COLOURS.rule },
];

/** In the order of `LEGEND`. */
function partsOf(week: Week, unit: Unit): number[] {
  const known = STATUSES.map((status) => week.byStatus?.[unit][status] ?? 0);
  return [...known, week[unit] - sum(known)];
}

function WeeksChart({ weeks, unit }: { weeks: Week[]; unit: Unit }): ReactNode {
  const bars = weeks.flatMap((week) =>
    partsOf(week, unit).map((count, part) => ({ start: week.start, count, ...LEGEND[part] })),
  );
  const totals = LEGEND.map(
    ({ label }, part) => `${label}: ${whole(sum(weeks.map((week) => partsOf(week, unit)[part])))}`,
  );
  const end = weeks[weeks.length - 1].start + WEEK;
  const highest = Math.max(1, ...weeks.map((week) => week[unit]));
  return (
    <Chart
      alt={`The ${unit} of each week by status, added over ${counted(weeks.length, 'week')}. ${totals.join('. ')}.`}
      legend={LEGEND}
      options={(width) => ({
        x: {
          type: 'utc',
          domain: [Math.min(weeks[0].start, end - FEWEST_WEEKS * WEEK), end],
          ticks: width / 110,
        },
        y: {
          grid: true,
          label: `${unit === 'posts' ? 'Posts' : 'Members'} a week`,
          ticks: Math.min(5, highest),
          tickFormat: whole,
        },
        color: { type: 'identity' },
        marks: [
          rectY(bars, {
            x1: ({ start }) => start + DAY / 2,
            x2: ({ start }) => start + WEEK - DAY / 2,
            y: 'count',
            fill: 'colour',
            title: ({ start, label, count }) =>
              `Week of ${formatDate(start, 'UTC')}\n${label}: ${whole(count)}`,
          }),
          ruleY([0], { stroke: COLOURS.soft }),
        ],
      })}
      table={
        <Table
          label={`Weekly ${unit} by status`}
          rows={weeks.toReversed()}
          pageSize={13}
          columns={[
            { header: 'Week of', cell: ({ start }) => formatDate(start, 'UTC') },
            ...LEGEND.map(({ label }, part) => ({
              header: label,
              numeric: true,
              cell: (week: Week) =>
                week.byStatus || part === STATUSES.length ? whole(partsOf(week, unit)[part]) : '–',
            })),
          ]}
        />
      }
    />
  );
}

export function WeeksCard({ weeks, hasModel }: { weeks: Week[]; hasModel: boolean }): ReactNode {
  const [unit, setUnit] = useState<Unit>('members');
  const [period, setPeriod] = useState<keyof typeof PERIODS>('Latest 26 weeks');
  const shown = weeks.filter(({ start }) => weeks[weeks.length - 1].start - start < PERIODS[period] * WEEK);
  return (
    <Card
      title="What posts show, week by week"
      note={`${hasModel ? 'Coders’ labels, and otherwise a model’s guess.' : 'Coders’ labels only.'} This is not a quit rate: people who relapse often stop posting.`}
      actions={
        <>
          <Field label="Count">
            <select value={unit} onChange={({ target }) => setUnit(target.value as Unit)}>
              <option value="members">Members</option>
              <option value="posts">Posts</option>
            </select>
          </Field>
          <Field label="Period">
            <select value={period} onChange={({ target }) => setPeriod(target.value as typeof period)}>
              {Object.keys(PERIODS).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
        </>
      }
    >
      <WeeksChart weeks={shown} unit={unit} />
      <p className="soft">
        {unit === 'members' && 'A member counts as smoking if any of their posts that week shows it. '}
        The present week is not broken down, nor is one that could give a member away, as when few posted.
      </p>
    </Card>
  );
}
