import { type ReactNode, useEffect, useRef, useState } from 'react';
import { MINUTE } from '../../../core/time.ts';
import type { StudyView } from '../../../server/accounts/viewer.node.ts';
import { useSignal } from '../../common/signal.ts';
import { address, hrefTo } from '../data/address.ts';
import { type Study, StudyContext, useViewer } from '../data/context.ts';
import { useApi } from '../data/use-api.ts';
import { PageHeader } from '../ui/layout.tsx';
import { Lazy } from '../ui/lazy.tsx';
import { Loaded } from '../ui/states.tsx';
import { Boundary } from './boundary.tsx';
import { type Page, SERVER_PAGES, SET_UP_PAGES, STUDY_PAGES } from './pages.ts';
import { Sidebar } from './sidebar.tsx';

function studyFrom(view: StudyView): Study {
  return {
    ...view,
    api: `/api/studies/${view.id}`,
    canManage: view.role !== 'analyst',
    href: (...parts) => hrefTo('studies', view.id, ...parts),
  };
}

/** `id` is the study in the address, or on the server's own pages the one that was last open. */
function usePlace(): { isInStudy: boolean; id: string | undefined; name: string; path: string[] } {
  const { studies } = useViewer();
  const parts = useSignal(address);
  const [last, setLast] = useState<string>();
  const named = parts[0] === 'studies' ? parts[1] : undefined;
  if (named !== last && studies.some(({ id }) => id === named)) setLast(named);
  const id = named ?? last ?? studies.at(0)?.id;
  const isInStudy = id !== undefined && (parts.length === 0 || parts[0] === 'studies');
  const [name = isInStudy ? 'today' : 'new', ...path] = parts.slice(isInStudy ? 2 : 0);
  return { isInStudy, id, name, path };
}

export function Frame(): ReactNode {
  const { isAdmin, isDemo } = useViewer();
  const { isInStudy, id, name, path } = usePlace();
  const query = useApi<StudyView>(id && `/api/studies/${encodeURIComponent(id)}`, { refreshMs: MINUTE });
  const allowed = ({ least }: Page): boolean => !least || isAdmin || least === query.data?.role;
  const page = (isInStudy ? [...STUDY_PAGES, ...SET_UP_PAGES] : SERVER_PAGES)
    .filter(allowed)
    .find((own) => own.id === name);
  const base = ['studies', id ?? ''];
  const sections = [
    { base, pages: id ? STUDY_PAGES : [] },
    { heading: 'Set-up', base, pages: id ? SET_UP_PAGES.filter(allowed) : [] },
    { heading: 'Server', base: [], pages: SERVER_PAGES.filter(allowed) },
  ];

  // Its code need not wait for the study. A failure is shown when the page asks again.
  useEffect(() => void page?.load().catch(() => undefined), [page]);

  const main = useRef<HTMLElement>(null);
  const place = [id, name, ...path].join('/');
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top
  useEffect(() => {
    if (document.activeElement?.role === 'tab') return;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [place]);

  const content = (
    <Boundary key={isInStudy ? `${id}/${name}` : name}>
      {page ? (
        <Lazy load={page.load} props={{ path }} />
      ) : (
        <PageHeader title="Nothing here" lead="There is no such page, or your role does not include it." />
      )}
    </Boundary>
  );
  return (
    <div className="frame">
      <Sidebar study={id} sections={sections} current={page} />
      <main ref={main} tabIndex={-1}>
        {(isDemo || (isInStudy && query.data?.protocol.simulated)) && (
          <p className="simulated">
            <strong>Simulated</strong> These people and figures are made up.
          </p>
        )}
        <div className="page">
          {isInStudy ? (
            <Loaded query={query}>
              {(view) => <StudyContext value={studyFrom(view)}>{content}</StudyContext>}
            </Loaded>
          ) : (
            content
          )}
        </div>
      </main>
    </div>
  );
}
