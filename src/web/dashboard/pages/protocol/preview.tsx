import { type ReactNode, useState } from 'react';
import { isoTime } from '../../../../core/time.ts';
import { PHASES } from '../../../../trial/phases.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { Card, Empty, Field, inWords, Options, OWN_ZONE, useStudy } from '../../kit.ts';
import { type DayChoice, dayFor } from './day.ts';
import { DayView } from './day-view.tsx';

const ZONES = [...new Set([...Intl.supportedValuesOf('timeZone'), OWN_ZONE, 'UTC'])];

export default function Preview({ protocol }: { protocol: Protocol }): ReactNode {
  const phases = protocol.follow_up_days > 0 ? PHASES : PHASES.slice(0, 1);
  const [choice, setChoice] = useState<DayChoice>({
    phase: phases[phases.length - 1],
    date: isoTime(useStudy().now).slice(0, 10),
    wakes: '07:00',
    sleeps: '23:00',
    zone: OWN_ZONE,
  });
  const bind = (
    name: keyof DayChoice,
  ): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: choice[name],
    onChange: ({ target }) => setChoice({ ...choice, [name]: target.value }),
  });
  return (
    <>
      <Card
        title="One participant’s day"
        note="With your unsaved edits. Random times differ for each person and day."
      >
        <div className="fields narrow">
          <Field label="Phase">
            <select {...bind('phase')}>
              <Options of={phases.map((phase) => [phase, inWords(phase)])} />
            </select>
          </Field>
          <Field label="Wakes">
            <input type="time" {...bind('wakes')} />
          </Field>
          <Field label="Sleeps">
            <input type="time" {...bind('sleeps')} />
          </Field>
          <Field label="Time zone">
            <select {...bind('zone')}>
              {ZONES.map((zone) => (
                <option key={zone}>{zone}</option>
              ))}
            </select>
          </Field>
          <Field label="Date">
            <input type="date" max="2999-12-31" {...bind('date')} />
          </Field>
        </div>
      </Card>
      {choice.wakes && choice.sleeps && /^2\d{3}-/.test(choice.date) ? (
        <DayView day={dayFor(protocol, choice)} protocol={protocol} phase={choice.phase} zone={choice.zone} />
      ) : (
        <Empty title="Give a date and both times" />
      )}
    </>
  );
}
