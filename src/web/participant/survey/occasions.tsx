// The three occasions for a survey: joining, a prompt, and a cigarette.
import { type ReactNode, useEffect } from 'react';
import { MINUTE } from '../../../core/time.ts';
import { GRACE } from '../../../trial/answers.ts';
import type { Survey } from '../../../trial/protocol.ts';
import type { Prompt } from '../data/apply.ts';
import { clearNotifications } from '../device/push.ts';
import { explainVisit } from '../device/visit.ts';
import { Logged } from '../today/logged.tsx';
import { Link } from '../ui/controls.tsx';
import { momentText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { phaseAt, type Session, useSession } from '../ui/session.ts';
import { Sitting } from './sitting.tsx';

/** Later than this, a photo no longer shows where the cigarette was smoked. */
const PHOTO_REACH_MS = 20 * MINUTE;

const DRIVING = <p className="notice">Never answer while driving.</p>;

function Closed({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Screen
      title={title}
      actions={
        <Link to="today" look="primary">
          Back to today
        </Link>
      }
    >
      <p>{children}</p>
    </Screen>
  );
}

const EXPIRED = (
  <Closed title="These questions have closed">The time for them has passed. Missing some is fine.</Closed>
);

export function Baseline(): ReactNode {
  const { protocol } = useSession().state;
  return <Sitting about={{ survey: 'baseline' }} survey={{ title: 'About you', items: protocol.baseline }} />;
}

/** An outcome survey asks about its own window, however late it is answered. */
function withWindow(survey: Survey, { since, due }: Prompt, now: number): Survey {
  if (since === undefined) return survey;
  const filled = (text: string): string =>
    text.replaceAll('{since}', momentText(since, now)).replaceAll('{until}', momentText(due, now));
  return { ...survey, items: survey.items.map((item) => ({ ...item, question: filled(item.question) })) };
}

export function PromptSurvey({ id }: { id: string }): ReactNode {
  const { state, now } = useSession();
  const prompt = state.prompts.find((own) => own.id === id);
  const trigger = prompt?.trigger;
  useEffect(() => {
    if (trigger) explainVisit(trigger);
    clearNotifications().catch(() => {});
  }, [trigger]);
  const survey = prompt && state.protocol.surveys[prompt.survey];
  if (prompt?.answered)
    return <Closed title="Already answered">You have answered these questions. Thank you.</Closed>;
  if (!prompt || !survey || now > prompt.expires + GRACE) return EXPIRED;
  if (now < prompt.due - MINUTE)
    return <Closed title="Not just yet">These questions will open a little later.</Closed>;
  return (
    <Sitting
      about={{ survey: prompt.survey, prompt: id }}
      survey={withWindow(survey, prompt, now)}
      intro={DRIVING}
      tooLate={now > prompt.expires && EXPIRED}
      onDone={() => show('thanks')}
    />
  );
}

/** The survey that follows a cigarette or lapse at `time`, if one does. */
export function followUpOf(
  { state, phase, now }: Session,
  time: number,
  grace = 0,
): { name: string; survey: Survey } | undefined {
  const then = phase && phaseAt(state, time);
  const name = then && state.protocol.phases[then].after_smoking;
  if (!name) return undefined;
  const survey = state.protocol.surveys[name];
  return survey.photo && now - time > PHOTO_REACH_MS + grace ? undefined : { name, survey };
}

export function FollowUp({ id }: { id: string }): ReactNode {
  const session = useSession();
  const event = session.state.events.find((own) => own.id === id);
  const followUp = event && followUpOf(session, event.time, GRACE);
  if (!event || !followUp) return EXPIRED;
  const intro = (
    <>
      <Logged id={id} />
      {DRIVING}
    </>
  );
  return (
    <Sitting
      about={{ survey: followUp.name, event: id }}
      survey={followUp.survey}
      intro={intro}
      tooLate={!followUpOf(session, event.time) && EXPIRED}
      onDone={() => show('thanks')}
    />
  );
}
