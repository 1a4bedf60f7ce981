import type { ReactNode } from 'react';
import type { EventKind } from '../../../core/records.ts';
import type { LoggedEvent } from '../data/apply.ts';
import { undoEvent } from '../data/reports.ts';
import { momentText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

const EVENT_NAMES: Record<EventKind, string> = {
  smoke: 'Cigarette',
  lapse: 'Slip',
  craving: 'Craving',
};

export function eventText({ event, level }: Pick<LoggedEvent, 'event' | 'level'>): string {
  return level ? `${EVENT_NAMES[event]} (${level} of 5)` : EVENT_NAMES[event];
}

export function Logged({ id }: { id: string }): ReactNode {
  const { state, now } = useSession();
  const event = state.events.find((own) => own.id === id);
  return (
    event && (
      <div className="receipt">
        <span>
          {eventText(event)} logged, {momentText(event.time, now)}
        </span>
        <TaskButton look="quiet" work={() => undoEvent(id).then(() => show('undone'))}>
          Undo
        </TaskButton>
      </div>
    )
  );
}
