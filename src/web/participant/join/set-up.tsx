import type { ReactNode } from 'react';
import { updateAccount } from '../data/account.ts';
import { Install, Motion, Notifications } from '../settings/permissions.tsx';
import { RecoveryCode } from '../settings/recovery.tsx';
import { Screen } from '../ui/screen.tsx';
import { TaskButton } from '../ui/task.tsx';

export function SaveCode(): ReactNode {
  return (
    <Screen
      kicker="You have joined"
      title="Keep your recovery code"
      actions={
        <TaskButton look="primary" work={() => updateAccount({ codeSaved: true })}>
          I have kept it somewhere safe
        </TaskButton>
      }
    >
      <RecoveryCode />
    </Screen>
  );
}

export function FinishSetUp(): ReactNode {
  return (
    <Screen
      kicker="Last step"
      title="Set up this phone"
      actions={
        <TaskButton look="primary" work={() => updateAccount({ setUp: true })}>
          Start
        </TaskButton>
      }
    >
      <p>These are optional, and you will find them in Settings too.</p>
      <Install />
      <Notifications />
      <Motion />
    </Screen>
  );
}
