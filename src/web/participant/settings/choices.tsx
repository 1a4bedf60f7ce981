import type { ReactNode } from 'react';
import type { Consent } from '../../../server/contract.ts';
import { fetchState, inTurn } from '../data/account.ts';
import { changeSettings } from '../data/reports.ts';
import { syncSoon } from '../data/sync.ts';
import { ConsentForm } from '../join/consent-form.tsx';
import { type Day, DayForm } from '../join/day-form.tsx';
import { Link } from '../ui/controls.tsx';
import { localDay } from '../ui/local-time.ts';
import { show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';

function giveConsent(consent: Consent): Promise<void> {
  // A refusal may mean that there is a newer form, which the sync then brings.
  return inTurn(() => fetchState('PUT', '/consent', consent)).finally(syncSoon);
}

export function AboutConsent(): ReactNode {
  const { protocol, consent } = useSession().state;
  return (
    <Screen title="What I share">
      <ConsentForm
        protocol={protocol}
        given={consent}
        submit="Save"
        work={(given) => giveConsent(given).then(() => show('settings'))}
        others={
          <Link to="withdraw" look="quiet">
            I want to leave the study
          </Link>
        }
      />
    </Screen>
  );
}

export function ConsentAgain(): ReactNode {
  const { protocol } = useSession().state;
  const others = (
    <div className="row">
      <Link to="data" look="quiet">
        My data
      </Link>
      <Link to="withdraw" look="quiet">
        I do not agree
      </Link>
    </div>
  );
  return (
    <Screen title="The study has changed">
      <p className="notice">Please read this and choose again. The app collects nothing new until you do.</p>
      <ConsentForm
        key={protocol.consent.version}
        protocol={protocol}
        submit="Continue"
        work={giveConsent}
        others={others}
      />
    </Screen>
  );
}

export function ChangeDay(): ReactNode {
  const {
    state: { protocol, startDate, settings },
    now,
  } = useSession();
  async function save(day: Day): Promise<void> {
    const changes = Object.entries(day).filter(([name, value]) => settings[name as keyof Day] !== value);
    if (changes.length > 0) await changeSettings(Object.fromEntries(changes));
    show('settings');
  }
  return (
    <Screen title="Your day">
      <DayForm
        protocol={protocol}
        startDate={startDate}
        today={localDay(now)}
        current={settings}
        submit="Save"
        work={save}
      />
    </Screen>
  );
}
