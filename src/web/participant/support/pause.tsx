import type { ReactNode } from 'react';
import type { Support } from '../data/apply.ts';
import { pause } from '../data/support.ts';
import { Link } from '../ui/controls.tsx';
import { momentText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { type Session, useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

const DRIVE_MINUTES = 60;
const LENGTHS = [
  ['1 hour', 60],
  ['3 hours', 180],
  ['8 hours', 480],
  ['24 hours', 1440],
] as const;

export function pauseOf({ state, now }: Session): Support['pause'] {
  const own = state.support?.pause;
  return own && now < own.until ? own : null;
}

export function Pause(): ReactNode {
  const session = useSession();
  const { state, phase, now, waiting } = session;
  if (!phase || !state.support || !state.settings.prompts) return null;
  const own = pauseOf(session);
  return (
    <div aria-live="polite">
      {own ? (
        <div className="receipt" key="paused">
          <span>
            {own.why === 'driving' ? 'Paused for driving' : 'Paused'} until {momentText(own.until, now)}
            {waiting.reports > 0 && ', once this phone has reached the study'}
          </span>
          <TaskButton look="quiet" work={() => pause(0, own.why)}>
            Resume
          </TaskButton>
        </div>
      ) : (
        <div className="row compact apart">
          <TaskButton look="quiet" work={() => pause(DRIVE_MINUTES, 'driving')}>
            I’m driving
          </TaskButton>
          <Link to="pause" look="quiet">
            Pause for a while
          </Link>
        </div>
      )}
    </div>
  );
}

export function PauseFor(): ReactNode {
  const actions = (
    <>
      <fieldset className="options">
        <legend>For how long?</legend>
        {LENGTHS.map(([label, minutes]) => (
          <TaskButton key={label} work={() => pause(minutes, 'busy').then(() => show('today'))}>
            {label}
          </TaskButton>
        ))}
      </fieldset>
      <Link to="today" look="quiet">
        Not now
      </Link>
    </>
  );
  return (
    <Screen title="Pause for a while" actions={actions}>
      <p>
        You will get no notifications or messages until the pause ends, or until you resume. You can still
        log, answer questions and ask for help.
      </p>
    </Screen>
  );
}
