import { quote, UnlitError } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { isoTime, SECOND } from '../../core/time.ts';
import { NOBODY, UNLABELLED } from '../../study/forum.ts';
import { plainId } from '../../study/ids.ts';
import { plainText } from '../../study/markup.ts';
import type { SavedModel } from '../signal.node.ts';
import { type Journey, journeysOf } from './journeys.ts';
import { recommendOptions, timelineOptions } from './options.ts';
import { excerptOf, recommendTo } from './recommender.ts';
import { type Scoring, scoreRows, withScoring } from './scoring.node.ts';
import { daysOf, type Stage } from './timeline.ts';

export interface Timeline {
  author: string;
  stage: Stage;
  /** Times are ISO 8601. */
  attempts: {
    started: string;
    /** Whether a post gave its length. If none did, it started no later than `started`. */
    stated: boolean;
    lastSeen: string;
    days: number;
    ending: 'relapse' | 'restart' | null;
    endedBy: string | null;
    posts: string[];
  }[];
}

export interface Recommendations {
  author: string;
  stage: Stage;
  posts: { id: string; thread: string; reason: string; score: number; excerpt: string }[];
}

function authorNamed({ community: { authors }, study }: Scoring, name: string): number {
  if (authors.includes(name)) return authors.indexOf(name);
  const alike = authors.find((other) => other.toLowerCase() === name.toLowerCase());
  const remedy = alike
    ? `Spell them as there: ${quote(alike)}.`
    : 'Give --author a name from the column author.';
  throw new UnlitError('bad-input', `No post is by ${quote(name)}.`, remedy, {
    file: study.files.tables.posts ?? study.path,
  });
}

async function journeys(scoring: Scoring, rows: Rows, hooks: RunHooks): Promise<Map<number, Journey>> {
  const { label, author } = scoring.community;
  const open = rows.filter((row) => label[row] === UNLABELLED && author[row] !== NOBODY);
  if (scoring.community.authors.length === 0)
    hooks.onNote?.('No post has an author, so there is no timeline.');
  if (open.length > 0) hooks.onNote?.('The status of each unlabelled post is a model’s guess.');
  return journeysOf(scoring.community, await scoreRows(scoring, open, hooks.onProgress), rows);
}

export function timelines(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<Timeline[]> {
  const settings = parseOptions(timelineOptions, options);
  const written = (instant: number): string => isoTime(Math.round(instant / SECOND) * SECOND);
  return withScoring(saved, path, settings, hooks, async (scoring) => {
    const { order, author, authors, ids } = scoring.community;
    const only = settings.author === undefined ? undefined : authorNamed(scoring, settings.author);
    const all = await journeys(
      scoring,
      order.filter((row) => only === undefined || author[row] === only),
      hooks,
    );
    return [...all]
      .map(([who, { stage, attempts }]) => ({
        author: authors[who],
        stage,
        attempts: attempts.map((attempt) => ({
          started: written(attempt.started),
          stated: attempt.isStated,
          lastSeen: written(attempt.lastSeen),
          days: Math.round(10 * daysOf(attempt)) / 10,
          ending: attempt.ending ?? null,
          endedBy: attempt.endedBy === undefined ? null : written(attempt.endedBy),
          posts: attempt.rows.map((row) => ids[row]),
        })),
      }))
      .sort((a, b) => (a.author < b.author ? -1 : 1));
  });
}

export function recommend(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<Recommendations> {
  const settings = parseOptions(recommendOptions, options);
  return withScoring(saved, path, settings, hooks, async (scoring) => {
    const { community, study } = scoring;
    const reader = authorNamed(scoring, settings.author);
    const all = await journeys(scoring, community.order, hooks);
    const posts = recommendTo(reader, community, all, settings.count).map(({ row, reason, score }) => ({
      id: community.ids[row],
      thread: community.threads[community.thread[row]],
      reason,
      score,
      excerpt: '',
    }));
    // The text was not kept.
    const byId = new Map(posts.map((post) => [post.id, post]));
    await (await study.table('posts')).each((row) => {
      const post = byId.get(plainId(row.text('id')));
      if (!post) return;
      post.excerpt = excerptOf(
        ['title', 'text'].flatMap((column) => (row.has(column) ? plainText(row.text(column)) : [])),
      );
    });
    return { author: settings.author, stage: (all.get(reader) as Journey).stage, posts };
  });
}
