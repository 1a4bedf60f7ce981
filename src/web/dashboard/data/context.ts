import { createContext, use } from 'react';
import type { StudyView, Viewer } from '../../../server/accounts/viewer.node.ts';

export interface Study extends StudyView {
  /** `/api/studies/<id>`, to add a route's own part to. */
  api: string;
  /** Whether the viewer is a coordinator or an admin. */
  canManage: boolean;
  /** A link to one of this study's pages, such as `href('participants', id)`. */
  href(...parts: string[]): string;
}

export const ViewerContext = createContext<Viewer | undefined>(undefined);
export const StudyContext = createContext<Study | undefined>(undefined);

export function useViewer(): Viewer {
  return use(ViewerContext) as Viewer;
}

export function useStudy(): Study {
  return use(StudyContext) as Study;
}

/** The server's address, for links that others will open. */
export function useOrigin(): string {
  return useViewer().publicUrl ?? location.origin;
}
