import { dot, gridY, lineY, ruleY } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { percent } from '../../../../core/text.ts';
import { DAY } from '../../../../core/time.ts';
import type { Completion } from '../../../../server/monitoring/progress.ts';
import type { SurveyCompletion, Today } from '../../../../server/monitoring/today.node.ts';
import { Card, Empty, Table } from '../../kit.ts';
import { Chart, SERIES } from '../../ui/chart.tsx';
import { Completed, formatDay } from './words.tsx';

function dailyShares(people: Today['people']): { day: number; x: Date; y: number }[] {
  const totals = new Map<number, Completion>();
  for (const { days } of people)
    for (const [index, asked] of days.asked.entries()) {
      const total = totals.get(days.first + index) ?? { asked: 0, answered: 0 };
      total.asked += asked;
      total.answered += days.answered[index];
      totals.set(days.first + index, total);
    }
  return [...totals]
    .filter(([, { asked }]) => asked > 0)
    .sort(([a], [b]) => a - b)
    .map(([day, { asked, answered }]) => ({ day, x: new Date(day * DAY), y: answered / asked }));
}

export function SurveyTable({ surveys }: { surveys: SurveyCompletion[] }): ReactNode {
  return (
    <Table
      label="Completion by survey"
      rows={surveys}
      empty={<Empty title="No survey has been due yet">One counts once it is answered or has closed.</Empty>}
      columns={[
        { header: 'Survey', cell: ({ title }) => title },
        { header: 'Last 7 days', numeric: true, cell: ({ recent }) => <Completed of={recent} /> },
        { header: 'Overall', numeric: true, cell: ({ overall }) => <Completed of={overall} /> },
      ]}
    />
  );
}

export function SurveyCompletionCard({ people, surveys }: Today): ReactNode {
  const shares = dailyShares(people);
  const last = shares[shares.length - 1];
  return (
    <Card title="Survey completion" note="The share of prompts answered each day">
      {shares.length > 1 && (
        <Chart
          alt={`Daily completion, from ${percent(shares[0].y)} on ${formatDay(shares[0].day)} to ${percent(last.y)} on ${formatDay(last.day)}`}
          options={(width) => ({
            height: 150,
            marginLeft: 44,
            x: { type: 'utc', label: null, ticks: Math.min(shares.length - 1, width / 110) },
            y: { label: null, domain: [0, 1], ticks: 2, tickFormat: '%', tickSize: 0 },
            marks: [
              gridY({ ticks: 2 }),
              ruleY([0]),
              lineY(shares, {
                x: 'x',
                y: 'y',
                stroke: SERIES[0],
                strokeWidth: 2,
                tip: true,
                title: ({ day, y }) => `${formatDay(day)}: ${percent(y)}`,
              }),
              dot([last], { x: 'x', y: 'y', fill: SERIES[0] }),
            ],
          })}
        />
      )}
      <SurveyTable surveys={surveys} />
    </Card>
  );
}
