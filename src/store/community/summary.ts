import { sql } from 'kysely';
import { z } from 'zod';
import type { Db } from '../tables.ts';
import { weekOf, weekStart } from './communities.ts';

/** A count of fewer members could be matched to the forum's pages, and so tell what the model made of one. */
export const FEWEST_MEMBERS = 5;

const split = z.object({ quit: z.int(), smoking: z.int(), unclear: z.int() });

export const weekSummary = z.object({
  /** Monday, in UTC. */
  start: z.number(),
  posts: z.int(),
  members: z.int(),
  /** A member counts as smoking if any post of theirs that week shows it, or else as quit if any shows that. */
  byStatus: z.object({ posts: split, members: split }).nullable(),
});
export type WeekSummary = z.output<typeof weekSummary>;

export interface Summary {
  posts: number;
  members: number;
  weeks: WeekSummary[];
}

type Tally =
  'week' | 'posts' | 'quit' | 'smoking' | 'unclear' | 'members' | 'quitters' | 'smokers' | 'others';

export async function summarise(db: Db, study: string): Promise<Summary> {
  const count = (condition: string) => sql.raw(`cast(count(*) filter (where ${condition}) as integer)`);
  const total = (column: string) => sql.raw(`cast(sum(${column}) as integer) as ${column}`);
  const { rows } = await sql<Record<Tally, number>>`
    select week, ${sql.join(['posts', 'quit', 'smoking', 'unclear'].map(total))},
      ${count('author is not null')} as members,
      ${count('author is not null and smoking > 0')} as smokers,
      ${count('author is not null and smoking = 0 and quit > 0')} as quitters,
      ${count('author is not null and smoking + quit = 0 and unclear > 0')} as others
    from (
      select week, author, count(*) as posts, ${count("status = 'quit'")} as quit,
        ${count("status = 'smoking'")} as smoking, ${count("status = 'unclear'")} as unclear
      from posts where study = ${study} group by week, author
    ) as own
    group by week order by week`.execute(db);
  const { members } = await db
    .selectFrom('forum_members')
    .select(({ fn }) => fn.countAll().as('members'))
    .where('study', '=', study)
    .executeTakeFirstOrThrow();
  const weeks = rows.map(({ week, posts, members, quitters, smokers, others, ...ofPosts }) => ({
    start: weekStart(week),
    posts,
    members,
    byStatus: { posts: ofPosts, members: { quit: quitters, smoking: smokers, unclear: others } },
  }));
  return { posts: rows.reduce((sum, { posts }) => sum + posts, 0), members: Number(members), weeks };
}

/**
 * Holds back the statuses of a week that would give a member away: one with few of them, one in which all are
 * alike, and the present one, whose figures would move with each post.
 */
export function fitToShow(week: WeekSummary, now: number): WeekSummary {
  const counts = Object.values(week.byStatus?.members ?? {});
  const isTelling =
    counts.reduce((sum, count) => sum + count, 0) < FEWEST_MEMBERS ||
    counts.filter(Boolean).length < 2 ||
    week.start >= weekStart(weekOf(now));
  return isTelling ? { ...week, byStatus: null } : week;
}
