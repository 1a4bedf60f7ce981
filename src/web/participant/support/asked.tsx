// Help that a person asks for. The phone chooses it, so it needs no connection and is never withheld.

import { type ReactNode, useEffect, useRef } from 'react';
import { Random } from '../../../core/random.ts';
import { chooseMessage, messagesInUse } from '../../../trial/support/choosing.ts';
import type { Message } from '../../../trial/support/messages.ts';
import { signal, useSignal } from '../../common/signal.ts';
import { mustConsentAgain } from '../data/consent.ts';
import { noteAsked } from '../data/support.ts';
import { explainVisit } from '../device/visit.ts';
import { Button } from '../ui/controls.tsx';
import { helpIsOpen, openCravingHelp } from '../ui/help.tsx';
import { type Session, useSession } from '../ui/session.ts';
import { DidItHelp, MessageText } from './message.tsx';
import { momentOf } from './moment.ts';

/** `id` is its record's, where the study may still collect one. */
const asked = signal<{ message: Message; id?: string } | undefined>(undefined);
helpIsOpen.subscribe(() => helpIsOpen.get() || asked.set(undefined));

function ask({ state, now, phase }: Session): void {
  if (!state.protocol.intervention) return;
  const inUse = messagesInUse(state.protocol.intervention);
  const moment = momentOf(state, now);
  // The one on the screen may not have been recorded.
  const recent = [...moment.recent, asked.get()?.message.id ?? []].flat();
  const message = chooseMessage(inUse, { ...moment, recent }, new Random(0, crypto.randomUUID()));
  const id = phase && !mustConsentAgain(state) ? crypto.randomUUID() : undefined;
  asked.set({ message, id });
  explainVisit('report');
  // The help matters more than its record.
  if (id) noteAsked(id, message.id).catch(() => {});
}

/** Opens the help at its part on cravings, with a message where the study has any. */
export function AskButton({ children }: { children: ReactNode }): ReactNode {
  const session = useSession();
  function open(): void {
    ask(session);
    openCravingHelp();
  }
  return <Button onClick={open}>{children}</Button>;
}

export function AskedHelp(): ReactNode {
  const session = useSession();
  const current = useSignal(asked);
  const part = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!current) return;
    part.current?.focus({ preventScroll: true });
    part.current?.parentElement?.scrollIntoView({ block: 'center' });
  }, [current]);
  return (
    <>
      {current ? (
        <div className="stack" key={current.id} ref={part} tabIndex={-1}>
          <MessageText message={current.message} />
          {current.id && <DidItHelp id={current.id} />}
        </div>
      ) : (
        <p>A short idea for this moment, whenever you want one.</p>
      )}
      <Button look={current ? 'quiet' : 'primary'} onClick={() => ask(session)}>
        {current ? 'Try something else' : 'Give me something to try'}
      </Button>
    </>
  );
}
