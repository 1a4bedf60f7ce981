import type { ReactNode } from 'react';
import { counted } from '../../../core/text.ts';
import { erase, signOut, withdraw } from '../data/leaving.ts';
import { sync } from '../data/sync.ts';
import { Link, Tick } from '../ui/controls.tsx';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskForm } from '../ui/task.tsx';
import { RecoveryCode } from './recovery.tsx';

function Confirm({ label }: { label: string }): ReactNode {
  return <Tick required label={label} onTick={() => {}} />;
}

export function Withdrawn(): ReactNode {
  const { rejected } = useSession();
  const actions = (
    <>
      {rejected > 0 && <Link to="outbox">See what was not sent</Link>}
      <Link to="data">See or download my data</Link>
      <Link to="erase">Erase my data</Link>
      <Link to="sign-out" look="quiet">
        Sign out of this phone
      </Link>
    </>
  );
  return (
    <Screen title="You have left the study" actions={actions}>
      <p>
        Thank you for taking part. Nothing more is collected. The study keeps what you gave before, unless you
        erase it.
      </p>
    </Screen>
  );
}

export function Withdraw(): ReactNode {
  const { state } = useSession();
  if (state.status === 'withdrawn') return <Withdrawn />;
  const others = (
    <div className="row">
      <Link to="prompts" look="quiet">
        Only stop prompts
      </Link>
      <Link to="erase" look="quiet">
        Erase instead
      </Link>
    </div>
  );
  return (
    <Screen title="Withdraw from the study">
      <TaskForm submit="Withdraw" work={() => withdraw().then(() => show('today'))} others={others}>
        <p>You need no reason. Prompts stop and nothing more is collected.</p>
        <p>
          The study keeps and may use what you have given so far. You can still download or erase it later.
        </p>
        <Confirm label="I understand that I cannot rejoin from the app" />
      </TaskForm>
    </Screen>
  );
}

export function Erase(): ReactNode {
  return (
    <Screen title="Erase my data">
      <TaskForm
        submit="Erase everything"
        work={() => erase().then(() => show('erased'))}
        others={
          <Link to="data" look="quiet">
            Download it first
          </Link>
        }
      >
        <p>
          You leave the study, and your logs, answers, motion and photos are deleted from its server and from
          this phone. Only an anonymous count remains.
        </p>
        <p>This cannot reach copies that the team has already exported. Ask them about those.</p>
        <Confirm label="I understand that this cannot be undone" />
      </TaskForm>
    </Screen>
  );
}

export function SignOut(): ReactNode {
  const { rejected } = useSession();
  async function leave(): Promise<void> {
    await sync({ evenHeld: true });
    await signOut();
    show('today');
  }
  return (
    <Screen title="Sign out of this phone">
      <TaskForm submit="Sign out" work={leave}>
        <p>
          Anything waiting is sent, and then everything is removed from this phone. The study’s copy stays as
          it is.
        </p>
        {rejected > 0 && (
          <p className="notice">Lost with it: {counted(rejected, 'record')} that the study did not accept.</p>
        )}
        <RecoveryCode />
        <Confirm label="I have kept my recovery code" />
      </TaskForm>
    </Screen>
  );
}
