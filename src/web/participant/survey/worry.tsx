// What follows an answer that the protocol marks as worrying.
import type { ReactNode } from 'react';
import { Link } from '../ui/controls.tsx';
import { CrisisCalls } from '../ui/help.tsx';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';

/** Shown within the survey, which the person may never finish. */
export function WorryNote(): ReactNode {
  const { contacts } = useSession().state.protocol;
  return (
    <section className="card" role="status">
      <p>Nobody is watching this app live. If you need someone now, please call:</p>
      <CrisisCalls contacts={contacts} />
    </section>
  );
}

export function Worry(): ReactNode {
  const { state, waiting } = useSession();
  const { contacts } = state.protocol;
  return (
    <Screen title="Thank you for telling us" actions={<Link to="today">Back to today</Link>}>
      <p>If you are in danger, feel very unwell or need someone now, please call:</p>
      <div className="stack">
        <CrisisCalls contacts={contacts} />
      </div>
      <p className="notice" role="status">
        {waiting.reports > 0
          ? 'Your answer is still on this phone. The study team will be told once it has been sent'
          : 'The study team is told about answers like this'}
        , but nobody is watching live, and it may be days before they see it. Please do not wait for them.
      </p>
      <section className="stack">
        <h2>To reach the study team</h2>
        <p className="paragraphs">{contacts.team}</p>
      </section>
    </Screen>
  );
}
