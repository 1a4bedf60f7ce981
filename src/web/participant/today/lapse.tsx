import type { ReactNode } from 'react';
import { AskButton } from '../support/asked.tsx';
import { followUpOf } from '../survey/occasions.tsx';
import { Button } from '../ui/controls.tsx';
import { openHelp } from '../ui/help.tsx';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { Logged } from './logged.tsx';

export function Lapse({ id }: { id: string }): ReactNode {
  const session = useSession();
  const event = session.state.events.find((own) => own.id === id);
  const asks = event && followUpOf(session, event.time);
  const actions = (
    <>
      <Logged id={id} />
      {session.state.protocol.intervention ? (
        <AskButton>Get some support</AskButton>
      ) : (
        <Button onClick={openHelp}>Get some support</Button>
      )}
      <Button look="primary" onClick={() => (asks ? show('after', id) : show('today'))}>
        {asks ? 'Tell us about that moment' : 'Carry on'}
      </Button>
    </>
  );
  return (
    <Screen title="Thank you for logging it" actions={actions}>
      <p>
        Quitting is hard, and many people who manage it have slips along the way. This does not undo what you
        have done so far.
      </p>
      <p>
        What counts is the next hour. If you can, put any cigarettes out of reach and move somewhere else.
      </p>
    </Screen>
  );
}
