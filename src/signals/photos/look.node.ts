import { UnlitError } from '../../core/errors.ts';
import { inParts } from '../../core/numbers.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { counted, quoteIfOdd } from '../../core/text.ts';
import { type Matrix, takeRows } from '../../learners/matrix.ts';
import { type Crew, type CrewOptions, withCrew } from '../crew.node.ts';
import type { Look, Tasks } from './worker.node.ts';

export type PhotoCrew = Crew<Tasks>;

const MOST_PHOTOS_A_TASK = 32;
const FEWEST_TASKS = 16;

export function withPhotoCrew<T>(options: CrewOptions, use: (crew: PhotoCrew) => Promise<T>): Promise<T> {
  return withCrew('#photos-worker', options, use);
}

/** Runs the crew's graph on each photo. A string is the reason why one could not be read. */
export async function lookAtAll(
  crew: PhotoCrew,
  paths: string[],
  hooks: RunHooks,
  extras: { context?: Matrix; heatFor?: number } = {},
): Promise<(Look | string)[]> {
  const progress = new Progress(hooks.onProgress);
  const size = Math.min(MOST_PHOTOS_A_TASK, Math.ceil(paths.length / FEWEST_TASKS)) || 1;
  const parts = inParts([...paths.keys()], size).map((rows) => {
    const task = {
      ...extras,
      paths: rows.map((row) => paths[row]),
      context: extras.context && takeRows(extras.context, rows),
    };
    return crew.run('look', task, rows.length, progress.reserve(rows.length));
  });
  return (await Promise.all(parts)).flat();
}

/** Names and counts the photos that gave a reason instead of a result, and stops if all did. */
export function reportUnread(
  names: readonly string[],
  results: readonly unknown[],
  file: string,
  hooks: RunHooks,
): void {
  const unread = results.flatMap((result, i) =>
    typeof result === 'string' ? `${quoteIfOdd(names[i])}: ${result}.` : [],
  );
  if (unread.length === results.length) {
    const problem = unread.length === 0 ? 'There are no photos.' : `No photo could be read. ${unread[0]}`;
    throw new UnlitError(
      'bad-input',
      problem,
      'Give JPEG, HEIC, PNG or WebP files; a table’s paths start at its own folder.',
      { file },
    );
  }
  for (const line of unread) hooks.onNote?.(`Left out ${line}`);
  if (unread.length > 0)
    hooks.onNote?.(`${counted(unread.length, 'photo')} of ${results.length} could not be read.`);
}
