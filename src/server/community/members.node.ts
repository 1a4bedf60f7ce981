import { sql } from 'kysely';
import { z } from 'zod';
import { excerptOf } from '../../signals/posts/recommender.ts';
import { noteChange } from '../../store/community/communities.ts';
import { linksOf, mayLink } from '../../store/community/links.ts';
import { findMember, type Member, optOut, setMember, unlink } from '../../store/community/members.ts';
import { eraseMember, eraseMostPosts } from '../../store/community/removing.node.ts';
import { latestPosts } from '../../store/community/texts.node.ts';
import { contains } from '../../store/dialects.ts';
import { findPerson } from '../../store/participants.ts';
import type { Db } from '../../store/tables.ts';
import { Refusal } from '../problems.ts';
import { type Call, route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { CHORE, COMMUNITY, type MemberDetail, type MemberRow, memberDetail, memberRow } from './contract.ts';
import { dropEndedLinks } from './upkeep.node.ts';

// The name is in the query, since a name from a file may be one that a path cannot hold, such as "..".
const MEMBER = `${COMMUNITY}/member`;
const MOST_FOUND = 200;
const RECENT_POSTS = 10;

function withMember<T>(
  call: Call<'coordinator', unknown>,
  action: string,
  work: (db: Db, member: Member) => Promise<T>,
  participant?: string,
): Promise<T> {
  const found = async (db: Db, study: string): Promise<T> => {
    const member = await findMember(db, study, call.query.name ?? '');
    if (!member) throw new Refusal('not-found', 'No post here is by a member of this name.');
    return work(db, member);
  };
  return audited(call, action, found, participant);
}

function rowOf(member: Member, participant: string | undefined): MemberRow {
  const { author, opted_in: time, opted_in_by, opted_in_how } = member;
  return {
    name: author,
    optedIn: time === null ? null : { time, by: opted_in_by ?? '', how: opted_in_how ?? '' },
    participant: participant ?? null,
  };
}

async function guessAbout(
  db: Db,
  { study, author, stage, attempts }: Member,
): Promise<MemberDetail['guess']> {
  const recent = (await latestPosts(db, study, author, RECENT_POSTS)).map(
    ({ id, time, title, text, status, label }) => ({
      id,
      time,
      excerpt: excerptOf([title, text], 300),
      status: label ?? status,
      isLabel: label !== null,
    }),
  );
  return { stage, attempts: JSON.parse(attempts), recent };
}

export const memberRoutes = [
  route({
    method: 'get',
    path: `${COMMUNITY}/members`,
    summary:
      'Up to 200 members whose name holds ?search=, or without it those opted in or linked. No guess. Audited',
    access: 'coordinator',
    returns: z.array(memberRow),
    handle: (call) =>
      audited(call, 'find members', async (db, study) => {
        const search = call.query.search?.trim().replace(/^@/, '');
        const { standing } = await linksOf(db, study, call.now());
        const linked = new Map(standing.map(({ author, participant }) => [author, participant]));
        const members = await db
          .selectFrom('forum_members')
          .selectAll()
          .where('study', '=', study)
          .where((is) =>
            search
              ? contains('author', search)
              : is.or([
                  is('opted_in', 'is not', null),
                  is(
                    'author',
                    'in',
                    is.selectFrom('forum_links').select('author').where('study', '=', study),
                  ),
                ]),
          )
          // So that a whole name is found even where many others hold it.
          .$if(Boolean(search), (query) => query.orderBy(sql`length(author)`))
          .orderBy('author')
          .limit(MOST_FOUND)
          .execute();
        return members.map((member) => rowOf(member, linked.get(member.author)));
      }),
  }),
  route({
    method: 'get',
    path: MEMBER,
    summary: 'The member ?name=, and only if they opted in, what their posts seem to show. Audited',
    access: 'coordinator',
    returns: memberDetail,
    handle: (call) =>
      withMember(call, 'view member', async (db, member) => {
        const { study, author } = member;
        const [link] = (await linksOf(db, study, call.now(), author)).standing;
        const { posts } = await db
          .selectFrom('posts')
          .select(({ fn }) => fn.countAll().as('posts'))
          .where('study', '=', study)
          .where('author', '=', author)
          .executeTakeFirstOrThrow();
        const guess = member.opted_in === null ? null : await guessAbout(db, member);
        return { ...rowOf(member, link?.participant), posts: Number(posts), guess };
      }),
  }),
  route({
    method: 'delete',
    path: MEMBER,
    summary: 'Erase the member ?name= with their posts, which no import brings back. Audited',
    access: 'coordinator',
    async handle(call) {
      await eraseMostPosts(call.store.db, call.params.study, call.query.name ?? '');
      await withMember(call, 'erase member', (db, { study, author }) =>
        eraseMember(db, study, author, call.now()),
      );
      call.wake(CHORE);
    },
  }),
  route({
    method: 'put',
    path: `${MEMBER}/opt-in`,
    summary: 'Record that the member ?name= agreed to be named beside a model’s guess, and how. Audited',
    access: 'coordinator',
    body: z.object({ how: z.string().trim().min(1, 'Say how they agreed').max(500) }),
    handle: (call) =>
      withMember(call, 'record opt-in', (db, { study, author }) =>
        setMember(db, study, author, {
          opted_in: call.now(),
          opted_in_by: call.caller.name,
          opted_in_how: call.body.how,
        }),
      ),
  }),
  route({
    method: 'delete',
    path: `${MEMBER}/opt-in`,
    summary: 'Withdraw the opt-in of the member ?name=, at once. Audited',
    access: 'coordinator',
    handle: (call) =>
      withMember(call, 'withdraw opt-in', (db, { study, author }) => optOut(db, study, author)),
  }),
  route({
    method: 'put',
    path: `${MEMBER}/link`,
    summary: 'Link the member ?name= to a participant who consents to it. Audited',
    access: 'coordinator',
    body: z.object({ participant: z.string().trim() }),
    async handle(call) {
      const { participant } = call.body;
      const link = async (db: Db, { study, author }: Member): Promise<void> => {
        const person = await findPerson(db, participant);
        if (person?.study !== study) throw new Refusal('not-found', 'This study has no such participant.');
        if (!mayLink(person, call.now()))
          throw new Refusal(
            'conflict',
            'A link needs a participant who is still taking part and has agreed to it in their app.',
          );
        await dropEndedLinks(db, study, call.now());
        const added = await db
          .insertInto('forum_links')
          .values({ participant, study, author, linked: call.now() })
          .onConflict((on) => on.doNothing())
          .returning('participant')
          .executeTakeFirst();
        if (!added) throw new Refusal('conflict', 'This member or this participant is already linked.');
        await noteChange(db, study);
      };
      await withMember(call, 'link forum member', link, participant);
      call.wake(CHORE);
    },
  }),
  route({
    method: 'delete',
    path: `${MEMBER}/link`,
    summary: 'Undo the link of the member ?name=, with the scores that it gave. Audited',
    access: 'coordinator',
    handle: (call) =>
      withMember(call, 'unlink forum member', async (db, { study, author }) => {
        // Staff undo a link because it was wrong, and then the scores are somebody else's.
        const linked = db
          .selectFrom('forum_links')
          .select('participant')
          .where('study', '=', study)
          .where('author', '=', author);
        await db
          .deleteFrom('scores')
          .where('source', '=', 'posts')
          .where('participant', 'in', linked)
          .execute();
        await unlink(db, study, author);
      }),
  }),
];
