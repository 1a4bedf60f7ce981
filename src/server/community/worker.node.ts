import { basename } from 'node:path';
import type { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { serveTasks } from '../../core/pool.node.ts';
import { gatherPosts, sourceIn, takePosts } from '../../store/community/importing.node.ts';
import type { ImportReport, importSettings } from '../../store/community/imports.ts';
import { refreshCommunity } from '../../store/community/refresh.node.ts';
import type { Location } from '../../store/options.ts';
import { withStore } from '../../store/store.node.ts';

export interface Task {
  location: Location;
  study: string;
  /** How far the server's clock is ahead of the machine's, as in a simulation. */
  ahead: number;
  /** Without this, the task is to refresh. */
  upload?: { folder: string; settings: z.output<typeof importSettings> };
}

export interface Result {
  report?: ImportReport;
  problem?: string;
}

/** For someone at the page, who has neither the server's paths nor a command's flags. */
function inWords(error: UnlitError, folder?: string): string {
  const { place, problem, remedy } = error;
  const advice = remedy.includes('--dates') ? 'Choose the order of day and month, and import again.' : remedy;
  const where = place && place.file !== folder ? { ...place, file: basename(place.file) } : undefined;
  return new UnlitError(error.code, problem, advice, where).message;
}

serveTasks<Task, Result>(({ location, study, ahead, upload }) =>
  withStore(location, async (store): Promise<Result> => {
    if (!upload) return refreshCommunity(store, study, () => Date.now() + ahead).then(() => ({}));
    const gathered = await gatherPosts(await sourceIn(upload.folder), upload.settings);
    return { report: await takePosts(store.db, study, gathered) };
  }).catch((error: unknown) => {
    if (error instanceof UnlitError) return { problem: inWords(error, upload?.folder) };
    throw error;
  }),
);
