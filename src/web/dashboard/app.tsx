import type { ReactNode } from 'react';
import type { Viewer } from '../../server/accounts/viewer.node.ts';
import { useSignal } from '../common/signal.ts';
import { address } from './data/address.ts';
import { isSignedOut } from './data/api.ts';
import { ViewerContext } from './data/context.ts';
import { useApi } from './data/use-api.ts';
import { LinkPage } from './entry/link.tsx';
import { SignIn } from './entry/sign-in.tsx';
import { Frame } from './frame/frame.tsx';
import { Loaded } from './ui/states.tsx';

function SignedIn(): ReactNode {
  return (
    <Loaded query={useApi<Viewer>('/api/staff/me')}>
      {(viewer) => (
        <ViewerContext value={viewer}>
          <Frame />
        </ViewerContext>
      )}
    </Loaded>
  );
}

export function App(): ReactNode {
  const [first, secret = ''] = useSignal(address);
  const mustSignIn = useSignal(isSignedOut);
  if (first === 'link') return <LinkPage key={secret} secret={secret} />;
  return mustSignIn ? <SignIn /> : <SignedIn />;
}
