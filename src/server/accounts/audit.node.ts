import { sql } from 'kysely';
import { z } from 'zod';
import { giveWay } from '../../core/giving-way.node.ts';
import { contains } from '../../store/dialects.ts';
import type { Db } from '../../store/tables.ts';
import { firstIssue, Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { streamed } from '../streaming.node.ts';

const PAGE = 50;
const PIECE = 2000;
/** No index helps to find words, so one request looks through no more entries than this. */
const MOST_SEARCHED = 50_000;

const entry = z.object({
  time: z.number(),
  actor: z.string(),
  action: z.string(),
  study: z.string().nullable(),
  participant: z.string().nullable(),
});
/** `next` goes in the following request as `after`. A search for words may give a short page that has one. */
const page = z.object({ entries: z.array(entry), next: z.string().nullable() });
const filters = z
  .object({
    study: z.string(),
    actor: z.string(),
    participant: z.string(),
    words: z.string().max(200),
    until: z.coerce.number(),
    after: z.string().regex(/^\d+(\.\d+)?_[\w-]*$/),
  })
  .partial();

export type AuditPage = z.output<typeof page>;

async function pageOf(
  db: Db,
  { words, until, after, ...exact }: z.output<typeof filters>,
  size = PAGE,
): Promise<AuditPage> {
  let query = db.selectFrom('audit').orderBy('time', 'desc');
  // Only the narrowest filter may use its index, or SQLite reads a whole study's entries to find one person's.
  const given = (['participant', 'actor', 'study'] as const).filter((column) => exact[column] !== undefined);
  for (const column of given)
    query = query.where(
      column === given[0] ? sql.ref(column) : sql`${sql.ref(column)} || ''`,
      '=',
      exact[column],
    );
  if (until !== undefined) query = query.where('time', '<', until);
  if (after) {
    const [time, id] = [Number.parseFloat(after), after.split('_')[1]];
    query = query.where('time', '<=', time).where((is) => is.or([is('time', '<', time), is('id', '<', id)]));
  }
  const furthest = words
    ? await query.select('time').limit(1).offset(MOST_SEARCHED).executeTakeFirst()
    : undefined;
  if (furthest) query = query.where('time', '>=', furthest.time);
  if (words) query = query.where(contains('action', words));
  const rows = await query
    .selectAll()
    .orderBy('id', 'desc')
    .limit(size + 1)
    .execute();
  const last = rows.length > size ? rows[size - 1] : furthest && { ...furthest, id: '' };
  return {
    entries: rows
      .slice(0, size)
      .map(({ time, actor, action, study, participant }) => ({ time, actor, action, study, participant })),
    next: last ? `${last.time}_${last.id}` : null,
  };
}

/** One JSON array, in pieces, since the log only grows. */
async function* wholeLog(db: Db): AsyncGenerator<string> {
  let after: string | undefined;
  do {
    const { entries, next } = await pageOf(db, { after }, PIECE);
    yield (after ? ',' : '[') + JSON.stringify(entries).slice(1, -1);
    after = next ?? undefined;
    await giveWay();
  } while (after);
  yield ']';
}

export const auditRoutes = [
  route({
    method: 'get',
    path: '/api/audit',
    summary: 'Who viewed, exported, changed or erased what, newest first',
    access: 'admin',
    returns: z.array(entry),
    handle: async ({ store }) => streamed(wholeLog(store.db), { 'content-type': 'application/json' }),
  }),
  route({
    method: 'get',
    path: '/api/audit/page',
    summary: `The same, ${PAGE} at a time. The query may have ${Object.keys(filters.shape).join(', ')}`,
    access: 'admin',
    returns: page,
    async handle({ store, query }) {
      const { data, error } = filters.safeParse(query);
      if (error) throw new Refusal('bad-request', firstIssue(error));
      return pageOf(store.db, data);
    },
  }),
];
