import { type ReactNode, useState } from 'react';
import { isoDate } from '../../../core/time.ts';
import { quitDays } from '../../../trial/phases.ts';
import type { Protocol } from '../../../trial/protocol.ts';
import type { Settings } from '../../../trial/uploads.ts';
import { Field } from '../ui/controls.tsx';
import { TaskForm } from '../ui/task.tsx';

export type Day = Pick<Settings, 'wakes' | 'sleeps' | 'quitDate'>;

interface Props {
  protocol: Protocol;
  startDate: string;
  today: number;
  current?: Day;
  submit: string;
  work(day: Day): Promise<unknown>;
  others?: ReactNode;
}

export function DayForm({ protocol, startDate, today, current, submit, work, others }: Props): ReactNode {
  const { earliest, usual, latest } = quitDays(protocol, startDate);
  const [wakes, setWakes] = useState(current?.wakes ?? '08:00');
  const [sleeps, setSleeps] = useState(current?.sleeps ?? '22:00');
  const [quitDate, setQuitDate] = useState(
    protocol.follow_up_days > 0 ? (current?.quitDate ?? isoDate(usual)) : null,
  );
  async function save(): Promise<void> {
    if (wakes === sleeps) throw new Error('Please choose two different times.');
    await work({ wakes, sleeps, quitDate });
  }
  return (
    <TaskForm submit={submit} work={save} others={others}>
      <p>Prompts come only while you are awake, by your phone’s clock, wherever you travel.</p>
      <Field type="time" label="I usually wake at" value={wakes} onValue={setWakes} />
      <Field
        type="time"
        label="I usually go to sleep at"
        hint="After midnight is fine."
        value={sleeps}
        onValue={setSleeps}
      />
      {quitDate !== null && (
        <Field
          type="date"
          label="My first smoke-free day"
          hint="You can move it later on."
          // A date that has passed may stay, but no new one is in the past.
          min={quitDate === current?.quitDate ? undefined : isoDate(Math.max(earliest, today))}
          max={isoDate(latest)}
          value={quitDate}
          onValue={setQuitDate}
        />
      )}
    </TaskForm>
  );
}
