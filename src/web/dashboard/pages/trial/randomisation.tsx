import * as Plot from '@observablehq/plot';
import type { ReactNode } from 'react';
import { clamp } from '../../../../core/numbers.ts';
import { fixed, percent, whole } from '../../../../core/text.ts';
import type { Assignments, Conduct } from '../../../../server/results/conduct.node.ts';
import type { Balance } from '../../../../trial/effect/balance.ts';
import { Card, Columns, Empty, formatDate, inWords, Notice, Stat, Stats, Table } from '../../kit.ts';
import { Chart, COLOURS } from '../../ui/chart.tsx';

/** In standard deviations. The page is looked at daily, so a 95% limit would often cry wolf. */
const CHANCE = 3;

function limit({ points, expected, variance }: Assignments, side: number): number {
  return clamp((expected + side * CHANCE * Math.sqrt(variance)) / points, 0, 1);
}

function isOff({ treated, expected, variance }: Assignments): boolean {
  return variance >= 5 && Math.abs(treated - expected) > CHANCE * Math.sqrt(variance);
}

export function Overview({ conduct: { randomised, delivery, consort } }: { conduct: Conduct }): ReactNode {
  const { points, treated, expected, answered } = randomised;
  return (
    <Stats>
      <Stat
        label="People randomised"
        value={whole(consort.randomised)}
        note={`of ${whole(consort.joined)} who joined`}
      />
      <Stat label="Points randomised" value={whole(points)} />
      <Stat
        label="Assigned a message"
        value={percent(treated / points)}
        note={points > 0 && `${percent(expected / points)} planned`}
        tone={isOff(randomised) ? 'danger' : 'neutral'}
      />
      <Stat
        label="Messages opened"
        value={percent(delivery.opened / delivery.messages)}
        note={`of ${whole(delivery.messages)}`}
      />
      <Stat label="Outcomes answered" value={percent(answered / points)} note="whatever the assignment" />
    </Stats>
  );
}

export function RandomisationCard({ conduct: { days, randomised } }: { conduct: Conduct }): ReactNode {
  const share = ({ treated, points }: Assignments): number => treated / points;
  const date = ({ time }: { time: number }): Date => new Date(time);
  return (
    <Card title="Randomisation" note="The share of all points so far that were assigned a message.">
      {isOff(randomised) && (
        <Notice tone="danger">The share is further from the plan than chance should take it.</Notice>
      )}
      {days.length === 0 ? (
        <Empty title="Nothing has been randomised">
          It starts when someone in a phase with support is available and at risk.
        </Empty>
      ) : (
        <Chart
          alt={`${percent(share(randomised))} of ${whole(randomised.points)} points were assigned a message, against ${percent(randomised.expected / randomised.points)} planned.`}
          legend={[
            { label: 'Assigned', colour: COLOURS.accent },
            { label: 'What chance allows (three standard deviations)', colour: COLOURS.rule },
          ]}
          options={(width) => ({
            height: 200,
            x: { type: 'utc', ticks: Math.min(days.length, width / 110), tickFormat: '%-d %b' },
            y: { grid: true, nice: true, ticks: 5, tickFormat: '%' },
            marks: [
              Plot.areaY(days, {
                x: date,
                y1: (own) => limit(own, -1),
                y2: (own) => limit(own, 1),
                fill: COLOURS.rule,
              }),
              Plot.lineY(days, { x: date, y: share, stroke: COLOURS.accent, strokeWidth: 2 }),
              Plot.dot(days.slice(-1), { x: date, y: share, fill: COLOURS.accent }),
            ],
          })}
          table={
            <Table
              label="Running totals of assignments"
              pageSize={10}
              rows={days.toReversed()}
              columns={[
                { header: 'By the end of (UTC)', cell: ({ time }) => formatDate(time, 'UTC') },
                { header: 'Randomised', numeric: true, cell: ({ points }) => whole(points) },
                { header: 'Assigned', numeric: true, cell: ({ treated }) => whole(treated) },
                { header: 'Planned', numeric: true, cell: ({ expected }) => fixed(expected, 1) },
              ]}
            />
          }
        />
      )}
    </Card>
  );
}

function BalanceCard({
  title,
  groups,
  rows,
}: {
  title: string;
  groups: string[];
  rows: Balance[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Card
      title={title}
      note="Means from before the draw. The gap between them is in standard deviations, and shrinks as the trial grows."
    >
      <Table
        label={title}
        pageSize={8}
        rows={rows}
        columns={[
          {
            header: 'Measure',
            cell: ({ name }) => inWords(name.replace('=', ': ').replace(/^hsi$/, 'heaviness of smoking')),
          },
          ...[1, 0].map((group) => ({
            header: groups[group],
            numeric: true,
            cell: ({ means }: Balance) => fixed(means[group], 2),
          })),
          {
            header: 'Gap',
            numeric: true,
            cell: ({ difference }) => fixed(difference, 2),
            sort: ({ difference }) => Math.abs(difference),
          },
        ]}
      />
    </Card>
  );
}

export function BalanceCards({ balance: { points, arms } }: Pick<Conduct, 'balance'>): ReactNode {
  if (points.length + arms.length === 0) return null;
  return (
    <Columns>
      <BalanceCard title="Balance of decision points" groups={['None', 'Message']} rows={points} />
      <BalanceCard title="Balance of arms" groups={['Control', 'Support']} rows={arms} />
    </Columns>
  );
}
