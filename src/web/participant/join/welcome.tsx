import { type ReactNode, useEffect, useState } from 'react';
import type { InvitationOffer } from '../../../server/contract.ts';
import { hasCode } from '../../common/api-error.ts';
import { useSignal } from '../../common/signal.ts';
import { codeIn } from '../data/codes.ts';
import { readInvitation, recover, resumeJoining } from '../data/enrolment.ts';
import { Button, Link } from '../ui/controls.tsx';
import { Frame } from '../ui/frame.tsx';
import { route, show } from '../ui/route.ts';
import { Screen } from '../ui/screen.tsx';
import { CodeForm } from './code-form.tsx';
import { Joining } from './joining.tsx';

type Opened = { invitation: string; offer: InvitationOffer } | 'used';

async function open(invitation: string): Promise<Opened> {
  await resumeJoining();
  try {
    return { invitation, offer: await readInvitation(invitation) };
  } catch (error) {
    if (!hasCode(error, 'invitation-used')) throw error;
    return 'used';
  }
}

function Start({ screen, code }: { screen: string; code: string }): ReactNode {
  const [opened, setOpened] = useState<Opened | 'opening' | undefined>(
    screen === 'join' && code ? 'opening' : undefined,
  );
  useEffect(() => {
    // A link that fails leaves its code in the form, where trying again says what is wrong.
    if (opened === 'opening') open(codeIn(code)).then(setOpened, () => setOpened(undefined));
  }, [opened, code]);

  function startOver(): void {
    setOpened(undefined);
    show('today');
  }

  if (typeof opened === 'object') return <Joining {...opened} />;
  if (opened === 'opening')
    return (
      <Frame>
        <Screen title="Opening your invitation…" />
      </Frame>
    );
  if (screen === 'erased')
    return (
      <Frame>
        <Screen title="Your data is erased">
          <p>
            It is gone from the study’s server and from this phone, and you can remove the app. We wish you
            well.
          </p>
        </Screen>
      </Frame>
    );
  if (opened === 'used' || screen === 'recover')
    return (
      <Frame>
        <Screen title="Welcome back">
          {opened === 'used' && (
            <p className="notice">
              This invitation has already been used. If that was you, there is no need to join again.
            </p>
          )}
          <p>
            Your recovery code brings back your place in the study. If you have lost it, ask the study team.
          </p>
          <CodeForm
            label="Recovery code"
            initial={screen === 'recover' ? code : ''}
            submit="Sign in"
            work={recover}
            others={
              <Button look="quiet" onClick={startOver}>
                I have a new invitation
              </Button>
            }
          />
        </Screen>
      </Frame>
    );
  return (
    <Frame>
      <Screen title="Welcome">
        <p>
          This app is for people who have been invited to a study. Scan the QR code on your invitation with
          your camera, or enter its code here.
        </p>
        <CodeForm
          label="Invitation code"
          initial={screen === 'join' ? code : ''}
          submit="Continue"
          work={(typed) => open(typed).then(setOpened)}
          others={<Link to="recover">I have joined before</Link>}
        />
      </Screen>
    </Frame>
  );
}

export function Welcome(): ReactNode {
  const { screen, id } = useSignal(route);
  return <Start key={screen + id} screen={screen} code={id} />;
}
