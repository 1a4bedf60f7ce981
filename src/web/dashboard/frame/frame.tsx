import { type ReactNode, useEffect, useRef } from 'react';
import type { StudyView } from '../../../server/accounts/viewer.node.ts';
import { useSignal } from '../../participant/ui/signal.ts';
import { address, hrefTo } from '../data/address.ts';
import { type Study, StudyContext, useViewer } from '../data/context.ts';
import { useApi } from '../data/use-api.ts';
import { PageHeader } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Boundary } from './boundary.tsx';
import { STUDY_PAGES } from './pages.ts';
import { Sidebar } from './sidebar.tsx';

function studyFrom(view: StudyView): Study {
  return {
    ...view,
    api: `/api/studies/${view.id}`,
    canManage: view.role !== 'analyst',
    href: (...parts) => hrefTo('studies', view.id, ...parts),
  };
}

export function Frame(): ReactNode {
  const { studies } = useViewer();
  const [, id = studies[0]?.id, name = 'today', ...path] = useSignal(address);
  const query = useApi<StudyView>(id && `/api/studies/${encodeURIComponent(id)}`);
  const page = STUDY_PAGES.find((own) => own.id === name);
  const main = useRef<HTMLElement>(null);
  const place = [id, name, ...path].join('/');
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top
  useEffect(() => {
    scrollTo(0, 0);
    if (document.activeElement?.role !== 'tab') main.current?.focus({ preventScroll: true });
  }, [place]);
  return (
    <div className="frame">
      <Sidebar study={id} sections={[{ base: ['studies', id], pages: STUDY_PAGES }]} current={page} />
      <main ref={main} tabIndex={-1}>
        {query.data?.protocol.simulated && (
          <p className="simulated">
            <strong>Simulated</strong> Every person and figure in this study is made up.
          </p>
        )}
        <div className="page">
          <Loaded query={query}>
            {(view) => (
              <StudyContext value={studyFrom(view)}>
                <Boundary key={`${id}/${name}`}>
                  {page ? <page.View path={path} /> : <PageHeader title="There is no such page" />}
                </Boundary>
              </StudyContext>
            )}
          </Loaded>
        </div>
      </main>
    </div>
  );
}
