import type { ReactNode } from 'react';
import { placeItemOf } from '../../../trial/answers.ts';
import type { Protocol } from '../../../trial/protocol.ts';
import type { LoggedEvent } from '../data/apply.ts';
import { clockText } from '../ui/local-time.ts';
import { busiestHours, countByHour, countByPlace } from './figures.ts';

/** Fewer would show chance as a pattern. */
const FEWEST_FOR_PATTERN = 5;
const RUN_HOURS = 3;

function hourText(hour: number): string {
  return clockText(new Date(2001, 0, 1, hour).getTime());
}

export function Hours({ moments }: { moments: LoggedEvent[] }): ReactNode {
  if (moments.length < FEWEST_FOR_PATTERN)
    return (
      <section className="card">
        <h2>Your risky hours</h2>
        <p className="soft">
          These appear after {FEWEST_FOR_PATTERN} cigarettes or strong cravings are logged.
        </p>
      </section>
    );
  const counts = countByHour(moments);
  const first = busiestHours(counts, RUN_HOURS);
  const bars = counts.map((count, hour) => ({ hour, count, height: 1 + (63 * count) / Math.max(...counts) }));
  const spoken = bars
    .filter(({ count }) => count > 0)
    .map(({ hour, count }) => `${hourText(hour)}: ${count}`);
  return (
    <section className="card">
      <h2>Your risky hours</h2>
      <p>
        Your cigarettes and strong cravings are most frequent from {hourText(first)} to{' '}
        {hourText(first + RUN_HOURS)}.
      </p>
      <svg className="hours" viewBox="0 0 288 82" role="img" aria-label={`By hour. ${spoken.join(', ')}`}>
        {bars.map(({ hour, height }) => (
          <rect
            key={hour}
            className={(hour - first + 24) % 24 < RUN_HOURS ? 'peak' : undefined}
            x={hour * 12}
            y={64 - height}
            width={10}
            height={height}
            rx={2}
          />
        ))}
        {[0, 6, 12, 18].map((hour) => (
          <text key={hour} x={hour * 12} y={79}>
            {hourText(hour)}
          </text>
        ))}
      </svg>
    </section>
  );
}

function placeLabel({ surveys }: Protocol, place: string): string {
  const options = Object.values(surveys).flatMap((survey) =>
    survey.items.flatMap((item) =>
      item.id === placeItemOf(survey) && 'options' in item ? item.options : [],
    ),
  );
  return options.find(({ id }) => id === place)?.label ?? place;
}

export function Places({ moments, protocol }: { moments: LoggedEvent[]; protocol: Protocol }): ReactNode {
  const places = countByPlace(moments);
  return (
    <section className="card">
      <h2>Your risky places</h2>
      {places.length === 0 && <p className="soft">These appear once you have said where you smoked.</p>}
      {places.map(([place, count]) => (
        <div key={place}>
          <p className="row">
            {placeLabel(protocol, place)} <strong>{count}</strong>
          </p>
          <progress value={count} max={places[0][1]} aria-hidden />
        </div>
      ))}
    </section>
  );
}
