import { gridY, rect, rectY, ruleX, ruleY, text } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { counted } from '../../../../core/text.ts';
import { DAY } from '../../../../core/time.ts';
import type { Overview } from '../../../../server/monitoring/person.node.ts';
import { Chart, COLOURS } from '../../ui/chart.tsx';
import { formatDay } from '../today/words.tsx';

const dateOf = (day: number): Date => new Date(day * DAY);

/** The whole study so far, with the week from `week` marked. */
export function StudyChart({
  person: { days, quitDate },
  week,
}: {
  person: Overview;
  week: number;
}): ReactNode {
  const rows = days.smoked.map((smoked, index) => ({
    day: days.first + index,
    smoked,
    isSilent: days.reports[index] === 0,
  }));
  const [most, end] = [Math.max(4, ...days.smoked), days.first + 7 * Math.ceil(rows.length / 7)];
  const quit = quitDate && Date.parse(quitDate) < end * DAY ? [new Date(quitDate)] : [];
  const span = {
    x1: ({ day }: { day: number }) => dateOf(day),
    x2: ({ day }: { day: number }) => dateOf(day + 1),
  };
  return (
    <Chart
      alt={`${counted(sum(days.smoked), 'cigarette')} logged over ${counted(rows.length, 'day')}`}
      legend={[
        { label: 'Cigarettes logged', colour: COLOURS.danger },
        { label: 'No report, so unknown', colour: COLOURS.rule },
        { label: 'The week shown below', colour: 'var(--info-tint)' },
      ]}
      options={(width) => ({
        height: 130,
        marginLeft: 30,
        marginRight: 10,
        x: { type: 'utc', domain: [days.first, end].map(dateOf), ticks: Math.min(7, width / 110) },
        y: { label: null, domain: [0, most], ticks: 2, tickSize: 0 },
        marks: [
          rect([week], {
            x1: dateOf(week),
            x2: dateOf(week + 7),
            fill: 'var(--info-tint)',
            stroke: COLOURS.info,
            strokeOpacity: 0.4,
          }),
          gridY({ ticks: 2 }),
          rectY(
            rows.filter(({ isSilent }) => isSilent),
            { ...span, y: most, fill: COLOURS.rule, inset: 0.5 },
          ),
          rectY(rows, {
            ...span,
            y: 'smoked',
            fill: COLOURS.danger,
            insetLeft: 0.5,
            insetRight: 0.5,
            tip: 'x',
            title: ({ day, smoked, isSilent }) =>
              `${formatDay(day)}: ${isSilent ? 'no report' : `${smoked} logged`}`,
          }),
          ruleY([0]),
          ruleX(quit, { strokeDasharray: '3 3' }),
          text(quit, { x: (date) => date, text: () => 'Quit date', frameAnchor: 'top', dy: -15 }),
        ],
      })}
    />
  );
}
