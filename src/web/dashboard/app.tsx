import type { ReactNode } from 'react';
import type { Viewer } from '../../server/accounts/viewer.node.ts';
import { ViewerContext } from './data/context.ts';
import { useApi } from './data/use-api.ts';
import { Frame } from './frame/frame.tsx';
import { Loaded } from './ui/states.tsx';

export function App(): ReactNode {
  const query = useApi<Viewer>('/api/staff/me');
  return (
    <Loaded query={query}>
      {(viewer) => (
        <ViewerContext value={viewer}>
          <Frame />
        </ViewerContext>
      )}
    </Loaded>
  );
}
