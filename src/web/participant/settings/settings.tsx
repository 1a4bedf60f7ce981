import type { ReactNode } from 'react';
import { mayCollect } from '../../../trial/consent.ts';
import { href } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { Install, Motion, Storage } from './permissions.tsx';

type Entry = [screen: string, name: string, note: string];

function Menu({ title, entries }: { title: string; entries: (Entry | false | undefined)[] }): ReactNode {
  return (
    <section className="stack">
      <h2>{title}</h2>
      <ul className="list">
        {entries
          .filter((entry) => Array.isArray(entry))
          .map(([screen, name, note]) => (
            <li key={screen}>
              <a className="entry" href={href(screen)}>
                <span>
                  {name} <span className="soft">{note}</span>
                </span>
              </a>
            </li>
          ))}
      </ul>
    </section>
  );
}

export function Settings(): ReactNode {
  const { state, phase } = useSession();
  const { wakes, sleeps, quitDate, prompts, timezone } = state.settings;
  return (
    <Screen title="Settings" kicker={`Your study code is ${state.participant}`}>
      <Menu
        title="Taking part"
        entries={[
          phase && [
            'day',
            quitDate ? 'Waking hours and quit date' : 'Waking hours',
            `${wakes} to ${sleeps}, ${timezone}`,
          ],
          phase && ['prompts', 'Prompts', prompts ? 'Notifications, or stop them' : 'Stopped'],
          ['phone', 'This phone', 'Home Screen and storage'],
          mayCollect(state, 'motion') && [
            'sensor-logger',
            'All-day recording',
            state.sensorLogger ? 'Set up' : 'With the Sensor Logger app',
          ],
          ['recovery', 'Recovery code', 'For a new phone'],
        ]}
      />
      <Menu
        title="Your data"
        entries={[
          ['consent', 'What I share', 'Read or change your consent'],
          ['data', 'My data', 'See it and download it'],
          ['outbox', 'Outbox', 'What has not been sent'],
        ]}
      />
      <Menu
        title="Leaving"
        entries={[
          ['sign-out', 'Sign out of this phone', 'You stay in the study'],
          ['withdraw', 'Withdraw', 'Leave, and let the study keep your data'],
          ['erase', 'Erase', 'Leave, and delete your data'],
        ]}
      />
    </Screen>
  );
}

export function ThisPhone(): ReactNode {
  return (
    <Screen title="This phone">
      <Install />
      <Motion />
      <Storage />
    </Screen>
  );
}
