import { type ReactNode, useState } from 'react';
import { MINUTE } from '../../../core/time.ts';
import { Button, Field } from '../ui/controls.tsx';
import { fieldTime, startOf } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { phaseAt, useSession } from '../ui/session.ts';
import { LogButtons } from './log-buttons.tsx';

const SHORTCUTS = [
  ['15 min', 15],
  ['30 min', 30],
  ['1 hour', 60],
  ['2 hours', 120],
] as const;

export function Earlier(): ReactNode {
  const { state, account, now, phase } = useSession();
  const [opened] = useState(now);
  const [when, setWhen] = useState(fieldTime(opened - 30 * MINUTE));
  const start = startOf(state.startDate);
  // A shortcut is taken as it is, since in the hour that the clocks repeat its text names two moments.
  const shortcut = SHORTCUTS.map(([, minutes]) => opened - minutes * MINUTE).find(
    (time) => fieldTime(time) === when,
  );
  const time = shortcut ?? new Date(when).getTime();

  function ago(): number {
    const elapsed = Date.now() + account.skew - time;
    if (!(time >= start && elapsed >= 0))
      throw new Error('Please choose a time between the day you joined and now.');
    return elapsed;
  }

  return (
    <Screen
      title="Log something earlier"
      actions={<LogButtons phase={phase && (phaseAt(state, time) ?? phase)} ago={ago} />}
    >
      <fieldset className="row compact">
        <legend>How long ago?</legend>
        {SHORTCUTS.map(([label, minutes]) => {
          const time = fieldTime(opened - minutes * MINUTE);
          return (
            <Button key={label} aria-pressed={when === time} onClick={() => setWhen(time)}>
              {label}
            </Button>
          );
        })}
      </fieldset>
      <Field
        type="datetime-local"
        label="Or choose the time"
        min={fieldTime(start)}
        max={fieldTime(now)}
        value={when}
        onValue={setWhen}
      />
    </Screen>
  );
}
