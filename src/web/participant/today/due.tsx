import { type ReactNode, useEffect } from 'react';
import { MINUTE } from '../../../core/time.ts';
import type { Prompt } from '../data/apply.ts';
import { postpone } from '../data/reports.ts';
import { explainVisit } from '../device/visit.ts';
import { Link } from '../ui/controls.tsx';
import { clockText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

/** Putting a prompt off is offered only while it would leave this long. */
const MINUTES_TO_ANSWER = 5;

function Due({ id, survey, trigger, expires, postponeMinutes }: Prompt): ReactNode {
  const { state, now } = useSession();
  const canWait = postponeMinutes > 0 && now + (postponeMinutes + MINUTES_TO_ANSWER) * MINUTE <= expires;
  useEffect(() => explainVisit(trigger), [trigger]);
  return (
    <section className="card tinted">
      <h2>{state.protocol.surveys[survey].title}</h2>
      <p>A few questions, open until {clockText(expires)}. Never answer while driving.</p>
      <div className="row">
        {canWait && (
          <TaskButton work={() => postpone(id).then(() => show('postponed', id))}>
            In {postponeMinutes} minutes
          </TaskButton>
        )}
        <Link to="prompt" id={id} look="primary">
          Answer now
        </Link>
      </div>
    </section>
  );
}

export function DuePrompts(): ReactNode {
  const { state, now, phase } = useSession();
  if (!phase || !state.settings.prompts) return null;
  return state.prompts
    .filter(
      ({ answered, due, expires, survey }) =>
        !answered && due <= now && now < expires && state.protocol.surveys[survey],
    )
    .map((prompt) => <Due key={prompt.id} {...prompt} />);
}
