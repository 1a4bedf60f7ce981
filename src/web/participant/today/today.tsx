import { type ReactNode, useEffect } from 'react';
import { counted } from '../../../core/text.ts';
import { mayCollect } from '../../../trial/consent.ts';
import { dayOf } from '../../../trial/phases.ts';
import { useSignal } from '../../common/signal.ts';
import { motionStatus } from '../device/motion.ts';
import { allowUpdates, update } from '../device/updates.ts';
import { smoked, smokeFree } from '../progress/figures.ts';
import { Motion } from '../settings/permissions.tsx';
import { AskButton } from '../support/asked.tsx';
import { Pause } from '../support/pause.tsx';
import { MessageLink } from '../support/sent.tsx';
import { Button, Link } from '../ui/controls.tsx';
import { dateText, durationText, localDay, momentText, startOf } from '../ui/local-time.ts';
import { href, route } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { type Session, showsRisk, useSession } from '../ui/session.ts';
import { DuePrompts } from './due.tsx';
import { LogButtons } from './log-buttons.tsx';
import { Logged } from './logged.tsx';
import { MotionRisk } from './motion-risk.tsx';

function headline({ state, phase, now }: Session): [kicker: string, title: string, text: string] {
  const { protocol, settings, startDate, events } = state;
  const today = localDay(now);
  const logged = `${counted(smoked(events).filter(({ time }) => localDay(time) === today).length, 'cigarette')} logged today.`;
  if (phase === 'baseline')
    return [
      `Day ${Math.max(1, today - dayOf(startDate) + 1)} of ${protocol.baseline_days}`,
      'Log each cigarette',
      logged,
    ];
  if (!phase || !settings.quitDate)
    return [
      'Thank you',
      'The study has ended',
      'There is nothing more to log. Your progress, your data and help are still here.',
    ];
  if (phase === 'quit_window')
    return [
      `Quit day is ${dateText(startOf(settings.quitDate))}`,
      `${counted(dayOf(settings.quitDate) - today, 'day')} to get ready`,
      logged,
    ];
  const { current } = smokeFree(events, startOf(settings.quitDate), now);
  return ['Smoke-free, by your log', durationText(current), 'One moment at a time.'];
}

/** What the last action did. */
function Outcome(): ReactNode {
  const { screen, id } = useSignal(route);
  const { state, now } = useSession();
  const prompt = state.prompts.find((own) => own.id === id);
  const level = state.events.find((own) => own.id === id)?.level ?? 0;
  if (screen === 'thanks') return <p className="receipt">Thank you. Your answers are saved.</p>;
  if (screen === 'signed-in')
    return <p className="receipt">You are already signed in. To use another code, sign out in Settings.</p>;
  if (screen === 'undone') return <p className="receipt">That log is removed.</p>;
  if (screen === 'postponed' && prompt)
    return <p className="receipt">We will ask again at {momentText(prompt.due, now)}.</p>;
  if (screen !== 'logged') return null;
  return (
    <>
      {level >= 4 && <AskButton>Help me through this craving</AskButton>}
      <Logged id={id} />
    </>
  );
}

function Notices(): ReactNode {
  const { waiting, rejected } = useSession();
  const release = useSignal(update);
  const motion = useSignal(motionStatus);
  return (
    <>
      {waiting.reports > 0 && (
        <a className="soft" href={href('outbox')}>
          {counted(waiting.reports, 'record')} safe on this phone, waiting to be sent
        </a>
      )}
      {rejected > 0 && (
        <a className="notice" href={href('outbox')}>
          {counted(rejected, 'record')} not accepted by the study
        </a>
      )}
      {release && (
        <div className="receipt">
          <span>A new version is ready.</span>
          <Button look="quiet" onClick={release.apply}>
            Update
          </Button>
        </div>
      )}
      {motion === 'needs-tap' && <Motion />}
    </>
  );
}

export function Today(): ReactNode {
  const session = useSession();
  const { state, phase } = session;
  useEffect(allowUpdates, []);
  const [kicker, title, text] = headline(session);
  const canLog = phase && state.protocol.phases[phase].log.length > 0;
  const actions = (
    <>
      <div className="stack" role="status">
        <Outcome />
      </div>
      <LogButtons phase={phase} />
      {canLog && (
        <Link to="earlier" look="quiet">
          Log something earlier
        </Link>
      )}
    </>
  );
  return (
    <Screen kicker={kicker} title={title} actions={actions}>
      <p>{text}</p>
      <Pause />
      <DuePrompts />
      <MessageLink />
      {showsRisk(session, 'sensors') && mayCollect(state, 'motion') && <MotionRisk />}
      {showsRisk(session, 'photos') && <Link to="camera">Check this place with the camera</Link>}
      <Notices />
    </Screen>
  );
}
