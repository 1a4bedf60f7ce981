import { type ReactNode, useState } from 'react';
import { textOf } from '../../../trial/support/choosing.ts';
import type { Message } from '../../../trial/support/messages.ts';
import { rateSupport } from '../data/support.ts';
import { Breathing } from '../ui/breathing.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

export function MessageText({ message }: { message: Message }): ReactNode {
  const { baseline } = useSession().state;
  return (
    <>
      <p className="message paragraphs">{textOf(message, baseline ?? {})}</p>
      <Breathing look={message.exercise && 'primary'} />
    </>
  );
}

/** `helped` is an answer given earlier, or in another tab. */
export function DidItHelp({ id, helped = null }: { id: string; helped?: boolean | null }): ReactNode {
  const [given, setGiven] = useState<boolean>();
  const answer = helped ?? given;
  const rate = (own: boolean) => (): Promise<void> => rateSupport(id, own).then(() => setGiven(own));
  return (
    <div aria-live="polite">
      {answer === undefined ? (
        <fieldset className="row">
          <legend>Did this help?</legend>
          <TaskButton work={rate(true)}>Yes</TaskButton>
          <TaskButton work={rate(false)}>Not really</TaskButton>
        </fieldset>
      ) : (
        <p className="receipt">
          {answer
            ? 'Good to hear. Thank you.'
            : 'Thank you for saying so. Different things suit different moments.'}
        </p>
      )}
    </div>
  );
}
