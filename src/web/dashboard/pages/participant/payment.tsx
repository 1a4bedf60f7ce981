import type { ReactNode } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { allOf } from '../../../../core/text.ts';
import type { Overview } from '../../../../server/monitoring/person.node.ts';
import { Card, Columns, Table } from '../../kit.ts';
import { SurveyTable } from '../today/completion.tsx';
import { Completed, formatDay } from '../today/words.tsx';
import { money, Observations } from './observations.tsx';
import type { Subject } from './subject.ts';

function weeksOf({ days }: Overview) {
  return Array.from({ length: Math.ceil(days.reports.length / 7) }, (_, week) => {
    const [reports, asked, answered] = [days.reports, days.asked, days.answered].map((list) =>
      list.slice(7 * week, 7 * week + 7),
    );
    return {
      label: `${week + 1}, from ${formatDay(days.first + 7 * week)}`,
      reported: `${reports.filter(Boolean).length} of ${reports.length}`,
      completion: { asked: sum(asked), answered: sum(answered) },
    };
  });
}

function totalPaid({ observations }: Overview): string | undefined {
  const totals = new Map<string | undefined, number>();
  for (const { entry, currency } of observations)
    if (entry.kind === 'payment') totals.set(currency, (totals.get(currency) ?? 0) + entry.value);
  if (totals.size === 0) return undefined;
  return `${allOf([...totals].map(([currency, amount]) => money(amount, currency)))} in all`;
}

export function Payment(subject: Subject): ReactNode {
  const { person } = subject;
  return (
    <>
      <Observations {...subject} kind="payment" note={totalPaid(person)} />
      <Columns>
        <Card title="By survey" note="A prompt that the server failed to send does not count against them.">
          <SurveyTable surveys={person.surveys} />
        </Card>
        <Card title="By week">
          <Table
            label="Completion by week"
            rows={weeksOf(person)}
            columns={[
              { header: 'Week', cell: ({ label }) => label },
              { header: 'Days with a report', numeric: true, cell: ({ reported }) => reported },
              {
                header: 'Surveys answered',
                numeric: true,
                cell: ({ completion }) => <Completed of={completion} />,
              },
            ]}
          />
        </Card>
      </Columns>
    </>
  );
}
