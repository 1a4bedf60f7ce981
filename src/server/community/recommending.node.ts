import { z } from 'zod';
import type { Journey } from '../../signals/posts/journeys.ts';
import { excerptOf, recommendTo } from '../../signals/posts/recommender.ts';
import { SMOKING_LEXICON } from '../../signals/posts/text/lexicon.ts';
import { findMember, type Member } from '../../store/community/members.ts';
import { CommunityBuilder } from '../../store/community/reading.node.ts';
import { latestPosts, readablePosts } from '../../store/community/texts.node.ts';
import type { StoredAttempt } from '../../store/community/timelines.ts';
import type { Db } from '../../store/tables.ts';
import { NOBODY } from '../../study/forum.ts';
import { firstIssue, Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { COMMUNITY, type Recommendations, recommendations, stage } from './contract.ts';

// These bound the work of a request, whatever the size of the forum.
const TELLERS = 80;
const READERS_POSTS = 5;
const CHARACTERS = 1500;

const request = z
  .object({
    name: z.string().optional(),
    stage: stage.optional(),
    count: z.coerce.number().int().min(1).max(20).default(5),
  })
  .refine((own) => (own.name === undefined) !== (own.stage === undefined), 'Give either name or stage');

type Reader = Pick<Member, 'stage' | 'attempts'> & { author?: string };

function journeyOf({ stage, attempts }: Reader, rows: number[]): Journey {
  return {
    stage,
    signs: rows.map((row) => ({ row, time: 0, status: 'unclear' })),
    attempts: (JSON.parse(attempts) as StoredAttempt[]).map((attempt) => ({ ...attempt, rows })),
  };
}

/** Offering a post says that its author seems to have quit, so only members who opted in are drawn on. */
async function recommend(db: Db, study: string, reader: Reader, count: number): Promise<Recommendations> {
  const name = reader.author ?? '';
  const tellers = await db
    .selectFrom('forum_members')
    .select(['author', 'stage', 'attempts', 'stories'])
    .where('study', '=', study)
    .where('opted_in', 'is not', null)
    .where('stories', 'is not', null)
    .where('author', '!=', name)
    .orderBy('last_clear', 'desc')
    .orderBy('author')
    .limit(TELLERS)
    .execute();
  if (tellers.length === 0) return { stage: reader.stage, posts: [] };
  const visited = db
    .selectFrom('posts')
    .select('thread')
    .where('study', '=', study)
    .where('author', '=', name);
  const stories = await readablePosts(db, study)
    .where(
      'posts.id',
      'in',
      tellers.flatMap((teller): string[] => JSON.parse(teller.stories as string)),
    )
    .where('status', '=', 'quit')
    .where('thread', 'not in', visited)
    .execute();
  const posts = [...stories, ...(await latestPosts(db, study, name, READERS_POSTS))];
  const builder = new CommunityBuilder();
  const rowsBy = new Map<string | null, number[]>(
    [name, ...tellers.map(({ author }) => author)].map((own) => [own, []]),
  );
  for (const post of posts) {
    const row = builder.add({ ...post, text: post.text.slice(0, CHARACTERS) });
    rowsBy.get(post.author)?.push(row);
  }
  const community = builder.finish({ lexicon: SMOKING_LEXICON, retrospective: false });
  const journeys = new Map(
    tellers.map((teller, key) => [key, journeyOf(teller, rowsBy.get(teller.author) ?? [])]),
  );
  journeys.set(NOBODY, journeyOf(reader, rowsBy.get(name) ?? []));
  const chosen = recommendTo(NOBODY, community, journeys, count).map(({ row, reason, score }) => {
    const { id, thread, author, title, text } = posts[row];
    return { id, thread, author: author as string, reason, score, excerpt: excerptOf([title, text], 300) };
  });
  return { stage: reader.stage, posts: chosen };
}

export const recommendingRoutes = [
  route({
    method: 'get',
    path: `${COMMUNITY}/recommendations`,
    summary: 'Up to ?count= posts that suit the opted-in member ?name=, or anyone at the ?stage=. Audited',
    access: 'coordinator',
    returns: recommendations,
    handle: (call) =>
      audited(call, 'view recommendations', async (db, study) => {
        const { data, error } = request.safeParse(call.query);
        if (error) throw new Refusal('bad-request', firstIssue(error));
        if (data.stage) return recommend(db, study, { stage: data.stage, attempts: '[]' }, data.count);
        const member = await findMember(db, study, data.name as string);
        if (!member?.opted_in) throw new Refusal('not-found', 'No member of this name has opted in.');
        return recommend(db, study, member, data.count);
      }),
  }),
];
