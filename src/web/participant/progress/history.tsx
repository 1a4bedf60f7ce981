import { type ReactNode, useState } from 'react';
import { undoEvent } from '../data/reports.ts';
import { eventText } from '../today/logged.tsx';
import { Button } from '../ui/controls.tsx';
import { clockText, dateText } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

const PAGE = 30;

export function History(): ReactNode {
  const { state, phase } = useSession();
  const [shown, setShown] = useState(PAGE);
  const [chosen, setChosen] = useState<string>();
  const more = state.events.length > shown && (
    <Button onClick={() => setShown(shown + PAGE)}>Show earlier ones</Button>
  );
  return (
    <Screen title="Your log" actions={more}>
      {state.events.length === 0 ? (
        <p>Nothing is logged yet.</p>
      ) : (
        <ul className="list">
          {state.events
            .slice(-shown)
            .reverse()
            .map((event) => {
              const when = `${dateText(event.time)}, ${clockText(event.time)}`;
              return (
                <li key={event.id} className="entry">
                  <span>
                    {eventText(event)}
                    <span className="soft">{event.inSurvey ? `${when}, in a survey` : when}</span>
                  </span>
                  {phase && !event.inSurvey && chosen !== event.id && (
                    <Button
                      look="quiet"
                      aria-label={`Remove ${eventText(event)}, ${when}`}
                      onClick={() => setChosen(event.id)}
                    >
                      Remove
                    </Button>
                  )}
                  {chosen === event.id && (
                    <TaskButton look="danger" work={() => undoEvent(event.id)}>
                      Yes, remove
                    </TaskButton>
                  )}
                </li>
              );
            })}
        </ul>
      )}
    </Screen>
  );
}
