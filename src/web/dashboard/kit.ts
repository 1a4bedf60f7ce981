// All that a page needs but charts, which are in ui/chart.tsx so that Plot loads only where it is used.
export { inWords } from '../../core/text.ts';
export { hasCode } from '../common/api-error.ts';
export { saveFile } from '../common/save-file.ts';
export { go } from './data/address.ts';
export { ask, post, put, reloadAll, remove } from './data/api.ts';
export { useOrigin, useStudy, useViewer } from './data/context.ts';
export { type Query, useApi } from './data/use-api.ts';
export * from './ui/controls.tsx';
export * from './ui/copy.tsx';
export * from './ui/dialog.tsx';
export * from './ui/format.ts';
export * from './ui/layout.tsx';
export * from './ui/states.tsx';
export * from './ui/table.tsx';

export interface PageProps {
  /** What follows the page's name in the address. */
  path: string[];
}
