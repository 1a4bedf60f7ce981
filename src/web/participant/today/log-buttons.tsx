import type { ReactNode } from 'react';
import type { EventKind } from '../../../core/records.ts';
import type { Phase } from '../../../trial/phases.ts';
import { useTask } from '../../common/task.ts';
import { logEvent } from '../data/reports.ts';
import { explainVisit } from '../device/visit.ts';
import { followUpOf } from '../survey/occasions.tsx';
import { Button, Scale } from '../ui/controls.tsx';
import { show } from '../ui/route.ts';
import { type Session, useSession } from '../ui/session.ts';
import { Problem } from '../ui/task.tsx';

/** The buttons rest this long after a tap, so that a double tap logs once. */
const REST_MS = 600;

async function log(
  session: Session,
  event: EventKind,
  level: number | undefined,
  ago: number,
): Promise<void> {
  explainVisit('report');
  const id = await logEvent(event, level, ago);
  const asks = event === 'smoke' && followUpOf(session, session.now - ago);
  show(event === 'lapse' ? 'lapse' : asks ? 'after' : 'logged', id);
  await new Promise((resolve) => setTimeout(resolve, REST_MS));
}

interface Props {
  /** The phase in which it happened, which tells a cigarette from a lapse. */
  phase: Phase | undefined;
  /** How long ago it happened. It throws an error that says what is wrong with the time. */
  ago?(): number;
}

export function LogButtons({ phase, ago }: Props): ReactNode {
  const session = useSession();
  const task = useTask();
  const kinds = phase ? session.state.protocol.phases[phase].log : [];
  const tap = (event: EventKind, level?: number): void =>
    task.run(async () => log(session, event, level, ago?.() ?? 0));
  const craving = ago ? 'Or a craving: how strong was it?' : 'Craving now? Tap how strong';
  return (
    <>
      <Problem problem={task.problem} />
      {kinds.includes('smoke') && (
        <button
          type="button"
          className="button primary large"
          disabled={task.busy}
          onClick={() => tap('smoke')}
        >
          Log a cigarette
        </button>
      )}
      {kinds.includes('lapse') && (
        <Button disabled={task.busy} onClick={() => tap('lapse')}>
          I smoked
        </Button>
      )}
      {kinds.includes('craving') && (
        <section className="card">
          <h2>{craving}</h2>
          <Scale
            label={craving}
            low="Slight"
            high="Very strong"
            disabled={task.busy}
            onPick={(level) => tap('craving', level)}
          />
        </section>
      )}
    </>
  );
}
