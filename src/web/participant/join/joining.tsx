import { type ReactNode, useState } from 'react';
import { isoDate } from '../../../core/time.ts';
import type { Consent, InvitationOffer } from '../../../server/contract.ts';
import type { Answers, Item } from '../../../trial/items.ts';
import { hasCode } from '../../common/api-error.ts';
import { join, readInvitation } from '../data/enrolment.ts';
import { phoneZone } from '../device/platform.ts';
import { Questionnaire } from '../survey/questionnaire.tsx';
import { Button, Link } from '../ui/controls.tsx';
import { Frame } from '../ui/frame.tsx';
import { Call } from '../ui/help.tsx';
import { localDay } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { ConsentForm } from './consent-form.tsx';
import { type Day, DayForm } from './day-form.tsx';

interface Props {
  invitation: string;
  offer: InvitationOffer;
}

type StepsProps = Props & { amended: boolean; reread(): Promise<void> };

/** Nothing is sent or stored before the last step. */
function Steps({ invitation, offer: { protocol, now }, amended, reread }: StepsProps): ReactNode {
  const [step, setStep] = useState<'about' | 'eligibility' | 'ineligible' | 'consent' | 'day'>('about');
  const [consent, setConsent] = useState<Consent>();

  if (step === 'about')
    return (
      <Screen
        kicker="You are invited to"
        title={protocol.title}
        actions={
          <>
            <Button
              look="primary"
              onClick={() => setStep(protocol.eligibility.length > 0 ? 'eligibility' : 'consent')}
            >
              Begin
            </Button>
            <Link to="recover" look="quiet">
              I have joined before
            </Link>
          </>
        }
      >
        {amended && (
          <p className="notice">The study changed while you were joining. Please go through it once more.</p>
        )}
        <p>Joining takes a few minutes. You will read what the study involves and choose what to share.</p>
        <p>Nothing about you leaves this phone unless you agree and join.</p>
      </Screen>
    );

  if (step === 'eligibility') {
    const items = protocol.eligibility.map(
      ({ id, question }): Item => ({ id, question, type: 'yes_no', optional: false }),
    );
    const finish = async (answers: Answers): Promise<void> =>
      setStep(
        protocol.eligibility.every(({ id, must_be }) => answers[id] === must_be) ? 'consent' : 'ineligible',
      );
    return (
      <Questionnaire title="Is this study for you?" items={items} finishLabel="Continue" finish={finish} />
    );
  }

  if (step === 'ineligible')
    return (
      <Screen title="This study is not a match">
        <p>Thank you for your time. Your answers were not sent or saved.</p>
        <p>If you would like help with smoking, it is there for you all the same.</p>
        <Call {...protocol.contacts.quitline} />
      </Screen>
    );

  if (step === 'consent' || !consent) {
    const agree = async (given: Consent): Promise<void> => {
      setConsent(given);
      setStep('day');
    };
    return (
      <Screen title="What taking part means">
        <ConsentForm protocol={protocol} given={consent} submit="Continue" work={agree} />
      </Screen>
    );
  }

  const eligibility = Object.fromEntries(protocol.eligibility.map(({ id, must_be }) => [id, must_be]));
  const enrol = (day: Day): Promise<void> =>
    join({ invitation, eligibility, consent, settings: { ...day, timezone: phoneZone() } }).catch(
      async (error) => {
        if (hasCode(error, 'bad-request', 'not-eligible')) await reread();
        throw error;
      },
    );
  return (
    <Screen title="Your day">
      <DayForm
        protocol={protocol}
        startDate={isoDate(localDay(now))}
        today={localDay(now)}
        submit="Join the study"
        work={enrol}
        others={
          <Button look="quiet" onClick={() => setStep('consent')}>
            Back
          </Button>
        }
      />
    </Screen>
  );
}

export function Joining({ invitation, offer: first }: Props): ReactNode {
  const [offer, setOffer] = useState(first);
  const reread = (): Promise<void> => readInvitation(invitation).then(setOffer);
  const amended = offer.protocolVersion !== first.protocolVersion;
  return (
    <Frame protocol={offer.protocol}>
      <Steps key={offer.protocolVersion} {...{ invitation, offer, amended, reread }} />
    </Frame>
  );
}
