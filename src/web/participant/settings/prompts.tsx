import type { ReactNode } from 'react';
import { changeSettings } from '../data/reports.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';
import { Notifications } from './permissions.tsx';

export function Prompts(): ReactNode {
  const { prompts } = useSession().state.settings;
  const toggle = (
    <TaskButton look={prompts ? undefined : 'primary'} work={() => changeSettings({ prompts: !prompts })}>
      {prompts ? 'Stop prompts' : 'Start prompts again'}
    </TaskButton>
  );
  return (
    <Screen title={prompts ? 'Prompts are on' : 'Prompts are stopped'} actions={toggle}>
      <p>
        Stopping prompts changes nothing else. You stay in the study, you can still log, and you can start
        them again at any time.
      </p>
      {prompts && <Notifications />}
    </Screen>
  );
}
