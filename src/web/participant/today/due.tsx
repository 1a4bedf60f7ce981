import { type ReactNode, useEffect } from 'react';
import { DAY, MINUTE } from '../../../core/time.ts';
import type { Prompt } from '../data/apply.ts';
import { postpone } from '../data/reports.ts';
import { explainVisit } from '../device/visit.ts';
import { Link } from '../ui/controls.tsx';
import { momentText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { type Session, useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

/** Putting a prompt off is offered only while it would leave this long. */
const MINUTES_TO_ANSWER = 5;

function Due({ id, survey, trigger, expires, postponeMinutes, since }: Prompt): ReactNode {
  const { state, now } = useSession();
  const { title, items } = state.protocol.surveys[survey];
  const canWait =
    since === undefined &&
    postponeMinutes > 0 &&
    now + (postponeMinutes + MINUTES_TO_ANSWER) * MINUTE <= expires;
  useEffect(() => explainVisit(trigger), [trigger]);
  return (
    <section className="card tinted">
      <h2>{title}</h2>
      <p>
        {items.length === 1 ? 'One question' : 'A few questions'}, open until {momentText(expires, now)}.
        Never answer while driving.
      </p>
      <div className="row">
        {canWait && (
          <TaskButton work={() => postpone(id).then(() => show('postponed', id))}>
            {postponeMinutes * MINUTE === DAY ? 'Tomorrow' : `In ${postponeMinutes} minutes`}
          </TaskButton>
        )}
        <Link to="prompt" id={id} look="primary">
          Answer now
        </Link>
      </div>
    </section>
  );
}

function isFollowUp({ id }: Prompt): boolean {
  return /:day\d+$/.test(id);
}

/** An outcome survey comes first, and the rest as they close. */
function urgency({ since, expires }: Prompt): number {
  return since === undefined ? expires : 0;
}

export function duePrompts({ state, now, phase }: Session): Prompt[] {
  if (!phase) return [];
  return state.prompts
    .filter((prompt) => state.settings.prompts || isFollowUp(prompt))
    .filter(
      ({ answered, due, expires, survey }) =>
        !answered && due <= now && now < expires && state.protocol.surveys[survey],
    )
    .sort((a, b) => urgency(a) - urgency(b));
}

export function DuePrompts(): ReactNode {
  return duePrompts(useSession()).map((prompt) => <Due key={prompt.id} {...prompt} />);
}
