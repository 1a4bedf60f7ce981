// Messages that the server sent.
import { type ReactNode, useEffect, useState } from 'react';
import { textOf } from '../../../trial/support/choosing.ts';
import type { Message } from '../../../trial/support/messages.ts';
import { useSignal } from '../../common/signal.ts';
import type { Sent } from '../data/apply.ts';
import { openSupport } from '../data/support.ts';
import { isVisible } from '../device/platform.ts';
import { clearNotifications } from '../device/push.ts';
import { duePrompts } from '../today/due.tsx';
import { Button, Link } from '../ui/controls.tsx';
import { helpIsOpen } from '../ui/help.tsx';
import { clockText } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { type Session, useSession } from '../ui/session.ts';
import { DidItHelp, MessageText } from './message.tsx';
import { pauseOf } from './pause.tsx';

type Readable = Sent & { content: Message };

/** So that a phone too full to record an opening does not show the message for ever. */
const shown = new Set<string>();

/** Newest first. An amendment may have taken a message away since it was sent. */
function readable({ state: { support, protocol, baseline }, now, phase }: Session): Readable[] {
  if (!phase || !support) return [];
  return support.sent
    .flatMap((sent) => {
      const content = protocol.intervention?.messages.find(({ id }) => id === sent.message);
      return content && now < sent.expires && textOf(content, baseline ?? {}) ? [{ ...sent, content }] : [];
    })
    .sort((a, b) => b.time - a.time);
}

/** Brings a new message to the front, once the person is looking and has nothing under way. */
export function useNewMessage(session: Session, isIdle: boolean): void {
  const [newest] = readable(session);
  const isCovered = useSignal(helpIsOpen);
  useEffect(() => {
    const isNew = newest && !newest.opened && !shown.has(newest.id);
    if (isNew && isIdle && isVisible() && !isCovered && !pauseOf(session)) show('message', newest.id);
  });
}

export function MessageLink(): ReactNode {
  const [newest] = readable(useSession());
  return (
    newest && (
      <Link to="message" id={newest.id}>
        Your message from {clockText(newest.time)}
      </Link>
    )
  );
}

function useHasLeft(): boolean {
  const [hasLeft, setHasLeft] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener('visibilitychange', () => isVisible() || setHasLeft(true), listening);
    return () => listening.abort();
  }, []);
  return hasLeft;
}

function Reading({ id }: { id: string }): ReactNode {
  const session = useSession();
  const current = readable(session).find((own) => own.id === id);
  // It does not vanish in mid-breath on expiring.
  const [first] = useState(current);
  const sent = current ?? first;
  // Someone who comes back for a survey must find it as easily as they would have without a message.
  const hasLeft = useHasLeft();
  const isOver = !sent || (hasLeft && (!current || duePrompts(session).length > 0));
  const isSeen = isVisible();
  useEffect(() => {
    if (isOver) return show('today');
    if (!isSeen) return;
    shown.add(id);
    void Promise.allSettled([openSupport(id), clearNotifications()]);
  }, [id, isOver, isSeen]);
  if (!sent) return null;
  const actions = (
    <>
      <DidItHelp id={id} helped={sent.helped} />
      <Button look="quiet" onClick={() => show('today')}>
        Back to today
      </Button>
    </>
  );
  return (
    <Screen kicker={`Sent at ${clockText(sent.time)}`} title="A moment for you" actions={actions}>
      <section className="card tinted">
        <MessageText message={sent.content} />
      </section>
      <section className="stack">
        <h2>Why now?</h2>
        {sent.reasons.length > 0 && (
          <ul>
            {sent.reasons.map(({ text }) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        )}
        <p className="soft">
          The app guessed that this could be a hard moment. It can be wrong: you know best.
        </p>
      </section>
    </Screen>
  );
}

export function SentMessage({ id }: { id: string }): ReactNode {
  return <Reading key={id} id={id} />;
}
