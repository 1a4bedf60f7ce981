import type { ReactNode } from 'react';
import { counted } from '../../../core/text.ts';
import { useSignal } from '../../common/signal.ts';
import type { Account } from '../data/database.ts';
import { recover } from '../data/enrolment.ts';
import { clearPhone } from '../data/leaving.ts';
import type { Stored } from '../data/stored.ts';
import { sync } from '../data/sync.ts';
import { Frame } from '../ui/frame.tsx';
import { route } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { TaskButton } from '../ui/task.tsx';
import { CodeForm } from './code-form.tsx';

/** The app cannot tell erasure from a fault on the server, so it deletes nothing unasked. */
export function Disconnected({ account, waiting }: Stored & { account: Account }): ReactNode {
  const { screen, id } = useSignal(route);
  const linked = screen === 'recover' ? id : '';
  const others = (
    <>
      <TaskButton work={sync}>Check again</TaskButton>
      <TaskButton look="danger" work={clearPhone}>
        Remove everything from this phone
      </TaskButton>
    </>
  );
  return (
    <Frame protocol={account.state.protocol}>
      <Screen title="This phone is signed out">
        <p>
          The study no longer knows this phone. That is as it should be if your data was erased. If it was
          not, sign in again.
        </p>
        {waiting.reports > 0 && (
          <p className="notice">
            Kept here until you sign in as yourself: {counted(waiting.reports, 'unsent record')}.
          </p>
        )}
        <CodeForm
          key={linked}
          label="Recovery code"
          initial={linked || account.recoveryCode}
          submit="Sign in"
          work={recover}
          others={others}
        />
      </Screen>
    </Frame>
  );
}
