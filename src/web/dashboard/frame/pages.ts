import type { PageProps } from '../kit.ts';
import type { Load } from '../ui/lazy.tsx';

export interface Page {
  /** Its part of the address. */
  id: string;
  label: string;
  /** An outline on a 24 by 24 grid. */
  icon: string;
  /** Who sees it, if not everyone. */
  least?: 'coordinator' | 'admin';
  load: Load<PageProps>;
}

export const STUDY_PAGES: Page[] = [
  {
    id: 'today',
    label: 'Today',
    icon: 'M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4',
    load: () => import('../pages/today/index.tsx'),
  },
  {
    id: 'participants',
    label: 'Participants',
    icon: 'M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21c0-8 16-8 16 0',
    load: () => import('../pages/participant/index.tsx'),
  },
  {
    id: 'trial',
    label: 'Trial',
    icon: 'M12 3v7M12 10l-6 5v6M12 10l6 5v6',
    load: () => import('../pages/trial/index.tsx'),
  },
  {
    id: 'models',
    label: 'Models',
    icon: 'M4 4v16h16M8 16c1-6 4-9 12-10',
    load: () => import('../pages/models/index.tsx'),
  },
  {
    id: 'community',
    label: 'Community',
    icon: 'M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5',
    load: () => import('../pages/community/index.tsx'),
  },
  {
    id: 'export',
    label: 'Export',
    icon: 'M12 4v11M7 10l5 5 5-5M4 17v3h16v-3',
    load: () => import('../pages/export/index.tsx'),
  },
];

export const SET_UP_PAGES: Page[] = [
  {
    id: 'protocol',
    label: 'Protocol',
    icon: 'M6 3h9l4 4v14H6zM9 11h7M9 15h7',
    load: () => import('../pages/protocol/index.tsx'),
  },
  {
    id: 'invitations',
    label: 'Invitations',
    icon: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h3v3h3v3h-6',
    least: 'coordinator',
    load: () => import('../pages/invitations/index.tsx'),
  },
];

export const SERVER_PAGES: Page[] = [
  {
    id: 'new',
    label: 'New study',
    icon: 'M12 5v14M5 12h14',
    least: 'admin',
    load: () => import('../pages/new-study/index.tsx'),
  },
  {
    id: 'staff',
    label: 'Staff',
    icon: 'M3 6h18v13H3zM7 11a2 2 0 1 0 4 0a2 2 0 1 0-4 0M6 16h6M15 11h3M15 14h3',
    least: 'admin',
    load: () => import('../pages/staff/index.tsx'),
  },
  {
    id: 'audit',
    label: 'Audit log',
    icon: 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7v5l3 2',
    least: 'admin',
    load: () => import('../pages/audit/index.tsx'),
  },
  {
    id: 'account',
    label: 'Your account',
    icon: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
    load: () => import('../pages/account/index.tsx'),
  },
];
