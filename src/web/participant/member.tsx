import { lazy, type ReactNode, useEffect, useLayoutEffect, useReducer } from 'react';
import { SECOND } from '../../core/time.ts';
import { useSignal } from '../common/signal.ts';
import { mustConsentAgain } from './data/consent.ts';
import type { Account } from './data/database.ts';
import type { Stored } from './data/stored.ts';
import { modelAccess } from './device/model-access.ts';
import { isInstalled, isIos } from './device/platform.ts';
import { useUpkeep } from './device/upkeep.ts';
import { FinishSetUp, SaveCode } from './join/set-up.tsx';
import { History } from './progress/history.tsx';
import { Progress } from './progress/progress.tsx';
import { AboutConsent, ChangeDay, ConsentAgain } from './settings/choices.tsx';
import { Erase, SignOut, Withdraw, Withdrawn } from './settings/leave.tsx';
import { MyData } from './settings/my-data.tsx';
import { Outbox } from './settings/outbox.tsx';
import { Prompts } from './settings/prompts.tsx';
import { Recovery } from './settings/recovery.tsx';
import { SensorLogger } from './settings/sensor-logger.tsx';
import { Settings, ThisPhone } from './settings/settings.tsx';
import { AskedHelp } from './support/asked.tsx';
import { PauseFor } from './support/pause.tsx';
import { SentMessage, useNewMessage } from './support/sent.tsx';
import { Baseline, FollowUp, PromptSurvey } from './survey/occasions.tsx';
import { Worry } from './survey/worry.tsx';
import { Earlier } from './today/earlier.tsx';
import { Lapse } from './today/lapse.tsx';
import { Today } from './today/today.tsx';
import { Frame, type Tab } from './ui/frame.tsx';
import { route, show } from './ui/route.ts';
import { Screen } from './ui/screen.tsx';
import { phaseAt, type Session, SessionContext, showsRisk, useSession } from './ui/session.ts';

type View = (props: { id: string }) => ReactNode;

const LiveCamera = lazy(async () => ({ default: (await import('./models/index.ts')).LiveCamera }));

function Camera(): ReactNode {
  const session = useSession();
  if (!showsRisk(session, 'photos')) return <Today />;
  return (
    <Screen title="This place">
      <LiveCamera access={modelAccess(session.state)} />
    </Screen>
  );
}

/** A person's rights, which no unfinished step and no withdrawal stands in the way of. */
const ALWAYS = new Map<string, View>([
  ['data', MyData],
  ['outbox', Outbox],
  ['withdraw', Withdraw],
  ['erase', Erase],
  ['sign-out', SignOut],
  ['someone-now', Worry],
]);

const TAKING_PART = new Map<string, View>([
  ['earlier', Earlier],
  ['lapse', Lapse],
  ['prompt', PromptSurvey],
  ['after', FollowUp],
  ['message', SentMessage],
  ['pause', PauseFor],
  ['camera', Camera],
  ['progress', Progress],
  ['history', History],
  ['settings', Settings],
  ['day', ChangeDay],
  ['prompts', Prompts],
  ['consent', AboutConsent],
  ['phone', ThisPhone],
  ['recovery', Recovery],
  ['sensor-logger', SensorLogger],
]);

/** Nothing is lost if a message takes their place. */
const IDLE = new Set<View>([Today, Progress, History, Settings, Prompts, ThisPhone, PauseFor]);

/** What must be seen before the app proper. */
function gate({ account, state, phase }: Session): View | undefined {
  if (state.status === 'withdrawn') return Withdrawn;
  if (!account.codeSaved) return SaveCode;
  if (!phase) return undefined;
  if (mustConsentAgain(state)) return ConsentAgain;
  if (state.baseline === null && state.protocol.baseline.length > 0) return Baseline;
  return account.setUp ? undefined : FinishSetUp;
}

function useTicks(): void {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 5 * SECOND);
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, []);
}

/** A code that has done its work, or that came too late, should not stay in the address bar. */
function useNoLink(screen: string, { setUp }: Account): void {
  useLayoutEffect(() => {
    if (screen !== 'join' && screen !== 'recover') return;
    // An app installed on iOS opens at its link every time.
    show(setUp && !(isIos && isInstalled) ? 'signed-in' : 'today');
  }, [screen, setUp]);
}

export function Member(phone: Stored & { account: Account }): ReactNode {
  useTicks();
  const { screen, id } = useSignal(route);
  const { state, skew } = phone.account;
  const now = Date.now() + skew;
  const session = { ...phone, state, now, phase: phaseAt(state, now) };
  useUpkeep(session);
  useNoLink(screen, phone.account);

  const Gate = gate(session);
  const Shown = ALWAYS.get(screen) ?? Gate ?? TAKING_PART.get(screen) ?? Today;
  useNewMessage(session, IDLE.has(Shown));
  const tabs: Tab[] = Gate ? (ALWAYS.has(screen) ? ['today'] : []) : ['today', 'progress', 'settings'];
  return (
    <SessionContext value={session}>
      <Frame
        protocol={state.protocol}
        tabs={tabs}
        current={Shown === Today ? 'today' : screen}
        cravingHelp={state.protocol.intervention && <AskedHelp />}
      >
        <Shown id={id} />
      </Frame>
    </SessionContext>
  );
}
