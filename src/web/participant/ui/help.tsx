import { createRef, type ReactNode } from 'react';
import type { Protocol } from '../../../trial/protocol.ts';
import { signal } from '../../common/signal.ts';
import { Breathing } from './breathing.tsx';
import { Button } from './controls.tsx';

// A dialog, so that whatever the person was doing is still there afterwards.
const dialog = createRef<HTMLDialogElement>();

const cravingHelp = createRef<HTMLElement>();

export const helpIsOpen = signal(false);

export function openHelp(): void {
  helpIsOpen.set(true);
  dialog.current?.showModal();
  dialog.current?.scrollTo(0, 0);
}

export function openCravingHelp(): void {
  openHelp();
  cravingHelp.current?.scrollIntoView({ block: 'center' });
}

export function Call({ name, phone }: Protocol['contacts']['quitline']): ReactNode {
  return (
    <a className="call" href={`tel:${phone.replace(/[^+\d]/g, '')}`}>
      <span>{name}</span> <strong>{phone}</strong>
    </a>
  );
}

export function CrisisCalls({ contacts }: { contacts: Protocol['contacts'] }): ReactNode {
  return contacts.crisis.map((contact) => <Call key={contact.name + contact.phone} {...contact} />);
}

const WAYS_THROUGH = (
  <>
    <p>A craving rises and then fades, whether or not you smoke. Give it five minutes.</p>
    <Breathing />
    <ul>
      <li>Move to another room, or take a short walk.</li>
      <li>Sip some water, and give your hands something to do.</li>
      <li>Message someone who is on your side.</li>
      <li>Think of your own best reason to stop.</li>
    </ul>
  </>
);

interface Props {
  contacts?: Protocol['contacts'];
  /** The study's own help with a craving. */
  craving?: ReactNode;
}

export function Help({ contacts, craving }: Props): ReactNode {
  return (
    <dialog ref={dialog} aria-labelledby="help-title" onClose={() => helpIsOpen.set(false)}>
      <div className="screen">
        <h1 id="help-title" tabIndex={-1}>
          Help
        </h1>
        <p className="notice">
          Nobody is watching this app live. If you are in danger or need someone now, call
          {contacts ? ' a number below.' : ' your local emergency number.'}
        </p>
        {contacts && (
          <section className="stack">
            <h2>In a crisis</h2>
            <CrisisCalls contacts={contacts} />
            <h2>To talk about quitting</h2>
            <Call {...contacts.quitline} />
          </section>
        )}
        <section className="card" ref={cravingHelp}>
          <h2>Ride out a craving</h2>
          {craving ?? WAYS_THROUGH}
        </section>
        {contacts && (
          <section className="stack">
            <h2>Questions about the study</h2>
            <p className="paragraphs">{contacts.team}</p>
          </section>
        )}
        <div className="actions pinned">
          <Button look="primary" onClick={() => dialog.current?.close()}>
            Close help
          </Button>
        </div>
      </div>
    </dialog>
  );
}
