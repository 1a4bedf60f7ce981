import { areaY, gridY, lineY, ruleY } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { countedPeople, whole } from '../../../../core/text.ts';
import { DAY } from '../../../../core/time.ts';
import type { PersonRow } from '../../../../server/monitoring/attention.node.ts';
import { Card, formatDate, useStudy, wallDate } from '../../kit.ts';
import { Chart, SERIES } from '../../ui/chart.tsx';
import { PHASE_LABELS } from './words.tsx';

export function Enrolment({ people, now }: { people: PersonRow[]; now: number }): ReactNode {
  const { protocol } = useStudy();
  const unused = {
    quit_window: protocol.quit_window_days * protocol.follow_up_days === 0,
    after_quit: protocol.follow_up_days === 0,
  };
  const phases = Object.entries(PHASE_LABELS)
    .map(([id, label]) => ({ id, label, count: people.filter(({ phase }) => phase === id).length }))
    .filter(({ id, count }) => count > 0 || !unused[id as keyof typeof unused]);
  const joins = people.map(({ joined }) => joined).sort((a, b) => a - b);
  const steps = [...joins, now].map((time, index) => ({
    x: wallDate(time),
    y: Math.min(index + 1, joins.length),
  }));
  // Over a shorter span, the axis would be in hours or seconds.
  const domain = [Math.min(joins[0], now - 14 * DAY), now].map((time) => wallDate(time));
  const line = { x: 'x', y: 'y', curve: 'step-after' } as const;
  return (
    <Card title="Enrolment" note={`${countedPeople(people.length)} since ${formatDate(joins[0])}`}>
      <Chart
        alt={`People enrolled over time, rising to ${people.length}`}
        options={(width) => ({
          height: 150,
          x: { type: 'utc', label: null, ticks: width / 110, domain },
          y: { label: null, ticks: Math.min(3, people.length), tickFormat: 'd', tickSize: 0 },
          marks: [
            gridY({ ticks: Math.min(3, people.length) }),
            areaY(steps, { x: 'x', y1: 0, y2: 'y', curve: line.curve, fill: SERIES[2], fillOpacity: 0.15 }),
            lineY(steps, { ...line, stroke: SERIES[2] }),
            ruleY([0]),
          ],
        })}
      />
      <dl className="bars">
        {phases.map(({ id, label, count }) => (
          <div key={id}>
            <dt>{label}</dt>
            <dd>
              <span style={{ width: `${(80 * count) / people.length}%` }} />
              {whole(count)}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
