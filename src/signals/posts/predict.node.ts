import { parseOptions } from '../../core/options.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import type { Status } from '../../core/records.ts';
import { counted, percent, whole } from '../../core/text.ts';
import { NOBODY } from '../../study/forum.ts';
import type { SavedModel, Scores } from '../signal.node.ts';
import { statusAt } from './chances.ts';
import { type Driver, explain } from './explain.ts';
import { abstinenceAt } from './features/domain.ts';
import { predictOptions } from './options.ts';
import { scoreRows, withScoring } from './scoring.node.ts';

export interface PostScore {
  id: string;
  quit: number;
  status: Status;
  smoking: number;
  unclear: number;
  /** These three come with `explain`. The days are those that a quit post states, if it does. */
  days?: number;
  words?: string;
  drivers?: Driver[];
}

/** How many authors wrote at least one post that was scored as quit. */
export interface Abstainers {
  authors: number;
  withAbstinence: number;
}

const EXPLAINING_COST = 16;

export function predict(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<Scores<PostScore> & Abstainers> {
  const settings = parseOptions(predictOptions, options);
  return withScoring(saved, path, settings, hooks, async (scoring) => {
    const { community, model, score } = scoring;
    const progress = new Progress(hooks.onProgress);
    const [onScored, onExplained] = [1, settings.explain ? EXPLAINING_COST : 0].map((cost) =>
      progress.reserve(cost),
    );
    const chances = await scoreRows(scoring, community.order, onScored);
    const [quit, smoking, unclear] = chances;
    const rows = community.ids.map(
      (id, row): PostScore => ({
        id,
        quit: quit[row],
        status: statusAt(chances, row),
        smoking: smoking[row],
        unclear: unclear[row],
      }),
    );
    if (settings.explain) {
      for (const [row, drivers] of (
        await explain(community, chances, model.telling, score, onExplained)
      ).entries()) {
        const days = rows[row].status === 'quit' ? abstinenceAt(community, row)?.days : undefined;
        Object.assign(rows[row], { days, words: drivers.map(({ word }) => word).join(' '), drivers });
      }
    }
    const authors = community.authors.length;
    const withAbstinence = new Set(
      community.author.filter((who, row) => who !== NOBODY && rows[row].status === 'quit'),
    ).size;
    if (authors > 0) {
      hooks.onNote?.(
        `${whole(withAbstinence)} of ${counted(authors, 'author')} (${percent(withAbstinence / authors)}) wrote at least one post that the model takes to show a period of abstinence. That does not say who stayed abstinent.`,
      );
    }
    const more = settings.explain ? (['smoking', 'unclear', 'days', 'words'] as const) : [];
    return { columns: ['id', 'quit', 'status', ...more], rows, authors, withAbstinence };
  });
}
