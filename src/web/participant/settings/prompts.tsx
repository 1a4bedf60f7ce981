import type { ReactNode } from 'react';
import { changeSettings } from '../data/reports.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';
import { Notifications } from './permissions.tsx';

export function Prompts(): ReactNode {
  const { settings, protocol } = useSession().state;
  const { prompts } = settings;
  const toggle = (
    <TaskButton look={prompts ? undefined : 'primary'} work={() => changeSettings({ prompts: !prompts })}>
      {prompts ? 'Stop prompts' : 'Start prompts again'}
    </TaskButton>
  );
  return (
    <Screen title={prompts ? 'Prompts are on' : 'Prompts are stopped'} actions={toggle}>
      <p>
        {protocol.intervention
          ? 'Stopping prompts stops messages too.'
          : 'Stopping prompts changes nothing else.'}{' '}
        You stay in the study, you can still log, and you can start them again at any time.
      </p>
      {protocol.follow_ups && (
        <p>The few follow-up surveys still appear in the app. Answering is up to you.</p>
      )}
      {prompts && <Notifications />}
    </Screen>
  );
}
