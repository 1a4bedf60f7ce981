import type { ReactNode } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { counted, percent, whole } from '../../../../core/text.ts';
import type { Conduct } from '../../../../server/results/conduct.node.ts';
import { UNAVAILABLE } from '../../../../trial/support/availability.ts';
import { Card, Empty } from '../../kit.ts';
import { COLOURS } from '../../ui/chart.tsx';

type Part = [label: string, count: number, colour: string];

const WAYS: Record<keyof Conduct['delivery']['ways'], [label: string, colour: string]> = {
  pushed: ['Pushed to the phone', COLOURS.accent],
  'in-app': ['Left in the app, as notifications are off', COLOURS.caution],
  unknown: ['The push may or may not have gone out', COLOURS.caution],
  refused: ['Refused by the push service', COLOURS.danger],
  missed: ['Stale before it could be sent', COLOURS.danger],
  waiting: ['Not sent', COLOURS.soft],
};

function Shares({ parts }: { parts: Part[] }): ReactNode {
  const total = sum(parts.map(([, count]) => count));
  return (
    <ul className="shares">
      {parts
        .filter(([, count]) => count > 0)
        .map(([label, count, colour]) => (
          <li key={label}>
            {label}
            <span className="nowrap">
              {whole(count)} <span className="soft">({percent(count / total)})</span>
            </span>
            <span className="shares-bar" style={{ width: `${(100 * count) / total}%`, background: colour }} />
          </li>
        ))}
    </ul>
  );
}

export function DeliveryCard({ delivery: { messages, ways } }: Pick<Conduct, 'delivery'>): ReactNode {
  return (
    <Card
      title="Delivery"
      note={`Of ${counted(messages, 'message')} assigned. The analysis goes by assignment, whatever arrived.`}
    >
      {messages === 0 ? (
        <Empty title="No messages yet" />
      ) : (
        <Shares
          parts={Object.entries(WAYS).map(([way, [label, colour]]) => [
            label,
            ways[way as keyof typeof ways] ?? 0,
            colour,
          ])}
        />
      )}
    </Card>
  );
}

export function UnavailableCard({ conduct: { available, unavailable } }: { conduct: Conduct }): ReactNode {
  const total = available + sum(unavailable.map(({ points }) => points));
  const reasons = unavailable.map(
    ({ reason, points }): Part => [
      UNAVAILABLE[reason],
      points,
      reason === 'missed' ? COLOURS.danger : COLOURS.soft,
    ],
  );
  return (
    <Card
      title="Availability"
      note={`Of ${counted(total, 'decision point')}, with the first reason that ruled each out.`}
    >
      {total === 0 ? (
        <Empty title="No decision points yet" />
      ) : (
        <Shares parts={[['Available', available, COLOURS.accent], ...reasons]} />
      )}
    </Card>
  );
}
