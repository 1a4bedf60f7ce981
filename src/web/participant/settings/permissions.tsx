import { type ReactNode, useEffect } from 'react';
import { mayCollect } from '../../../trial/consent.ts';
import { useSignal } from '../../common/signal.ts';
import { useLoaded } from '../../common/task.ts';
import { recoveryLink } from '../data/codes.ts';
import { installOffer } from '../device/install.ts';
import { askForMotion, motionStatus } from '../device/motion.ts';
import { isInstalled, isIos, keepStorage } from '../device/platform.ts';
import { enablePush, pushStatus } from '../device/push.ts';
import { CopyButton } from '../ui/controls.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

/** On iOS the installed app starts with empty storage, and at the address that was showing. */
function InstallOnIos({ code }: { code: string }): ReactNode {
  const { waiting } = useSession();
  useEffect(() => {
    const [before, link] = [location.href, recoveryLink(code)];
    history.replaceState(null, '', link);
    return () => {
      if (location.href === link) history.replaceState(null, '', before);
    };
  }, [code]);
  return (
    <>
      {waiting.reports > 0 && (
        <p className="notice">
          First stay here, online, until this note goes: your latest records are still being sent.
        </p>
      )}
      <ol>
        <li>Copy your recovery code.</li>
        <li>Tap Share, then Add to Home Screen.</li>
        <li>Open the app from there. If it asks for a code, tap “I have joined before” and paste it.</li>
      </ol>
      <CopyButton text={code}>Copy my recovery code</CopyButton>
    </>
  );
}

export function Install(): ReactNode {
  const { recoveryCode } = useSession().account;
  const offer = useSignal(installOffer);
  if (isInstalled) return null;
  return (
    <section className="card">
      <h2>Add to your Home Screen</h2>
      {isIos && recoveryCode && <InstallOnIos code={recoveryCode} />}
      {isIos && !recoveryCode && <p>First make a new recovery code in Settings.</p>}
      {!isIos && !offer && (
        <p>In your browser’s menu, choose Install or Add to Home Screen. Logging is then one tap away.</p>
      )}
      {offer && (
        <TaskButton work={() => offer.prompt().finally(() => installOffer.set(undefined))}>
          Install the app
        </TaskButton>
      )}
    </section>
  );
}

const PUSH_TEXT = {
  on: 'Notifications are on. They say only that there is something for you in the app.',
  off: 'A notification tells you when there is something for you in the app. It says nothing about smoking or your health.',
  blocked: 'Notifications are blocked in your phone’s settings. Prompts still appear when you open the app.',
  unavailable: `${isIos && !isInstalled ? 'Notifications need the app on your Home Screen.' : 'This browser has no notifications.'} Prompts still appear when you open the app.`,
};

export function Notifications(): ReactNode {
  const { pushKey } = useSession().state;
  const status = useSignal(pushStatus);
  const enable = (): Promise<void> =>
    enablePush(pushKey).catch(() => {
      throw new Error(
        'Notifications could not be turned on just now. Prompts still appear when you open the app.',
      );
    });
  return (
    <section className="card">
      <h2>Notifications</h2>
      <p role="status">{PUSH_TEXT[status]}</p>
      {status === 'off' && <TaskButton work={enable}>Turn on notifications</TaskButton>}
    </section>
  );
}

const MOTION_TEXT = {
  sampling: 'Motion is being recorded, and only while this app is on the screen.',
  silent: 'Motion is recorded only while this app is on the screen. No readings are arriving now.',
  'needs-tap': 'You agreed to share motion. Your phone needs your permission too.',
  denied:
    'Your phone has blocked motion. To allow it, close the app and open it again, or look in your browser’s site settings.',
};

export function Motion(): ReactNode {
  const { state } = useSession();
  const status = useSignal(motionStatus);
  if (!mayCollect(state, 'motion')) return null;
  return (
    <section className="card">
      <h2>Motion</h2>
      <p>{MOTION_TEXT[status]}</p>
      {status === 'needs-tap' && <TaskButton work={askForMotion}>Allow motion</TaskButton>}
    </section>
  );
}

export function Storage(): ReactNode {
  const { value: kept } = useLoaded(keepStorage);
  return (
    <section className="card">
      <h2>Storage</h2>
      <p>
        {kept
          ? 'Your browser has agreed to keep this app’s storage.'
          : 'Your browser may clear this app’s storage. Adding the app to your Home Screen makes that less likely.'}{' '}
        Your recovery code brings back everything that has been sent.
      </p>
    </section>
  );
}
