import type { ReactNode } from 'react';
import { useSignal } from '../common/signal.ts';
import { stored } from './data/stored.ts';
import { Disconnected } from './join/disconnected.tsx';
import { Welcome } from './join/welcome.tsx';
import { Member } from './member.tsx';
import { Button } from './ui/controls.tsx';
import { Frame } from './ui/frame.tsx';
import { Screen } from './ui/screen.tsx';

export function App(): ReactNode {
  const phone = useSignal(stored);
  if (!isSecureContext)
    return (
      <Frame>
        <Screen title="This address is not secure">
          <p>The app works only at an address that starts with https. Please ask the study team for one.</p>
        </Screen>
      </Frame>
    );
  if (phone === 'loading') return null;
  if (phone === 'unavailable' || phone === 'too new')
    return (
      <Frame>
        <Screen
          title={phone === 'too new' ? 'The app needs updating' : 'The app cannot open its storage'}
          actions={
            <Button look="primary" onClick={() => location.reload()}>
              Reload
            </Button>
          }
        >
          <p>
            {phone === 'too new'
              ? 'A newer version saved the records on this phone. They are safe, so do not clear the app’s data. Go online and reload. If this stays, tell the study team.'
              : 'Try reloading. If this is a private window, or site data is blocked, open the app in an ordinary one.'}
          </p>
        </Screen>
      </Frame>
    );
  if (!phone.account) return <Welcome />;
  if (phone.account.disconnected) return <Disconnected {...phone} account={phone.account} />;
  return <Member {...phone} account={phone.account} />;
}
