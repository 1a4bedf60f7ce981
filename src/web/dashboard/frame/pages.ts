import { type ComponentType, lazy } from 'react';
import type { PageProps } from '../kit.ts';

export interface Page {
  /** Its part of the address. */
  id: string;
  label: string;
  /** An outline on a 24 by 24 grid. */
  icon: string;
  View: ComponentType<PageProps>;
}

export const STUDY_PAGES: Page[] = [
  {
    id: 'today',
    label: 'Today',
    icon: 'M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4',
    View: lazy(() => import('../pages/today/index.tsx')),
  },
  {
    id: 'participants',
    label: 'Participants',
    icon: 'M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21c0-8 16-8 16 0',
    View: lazy(() => import('../pages/participant/index.tsx')),
  },
  {
    id: 'trial',
    label: 'Trial',
    icon: 'M12 3v7M12 10l-6 5v6M12 10l6 5v6',
    View: lazy(() => import('../pages/trial/index.tsx')),
  },
  {
    id: 'models',
    label: 'Models',
    icon: 'M4 4v16h16M8 16c1-6 4-9 12-10',
    View: lazy(() => import('../pages/models/index.tsx')),
  },
  {
    id: 'community',
    label: 'Community',
    icon: 'M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5',
    View: lazy(() => import('../pages/community/index.tsx')),
  },
  {
    id: 'export',
    label: 'Export',
    icon: 'M12 4v11M7 10l5 5 5-5M4 17v3h16v-3',
    View: lazy(() => import('../pages/export/index.tsx')),
  },
];
