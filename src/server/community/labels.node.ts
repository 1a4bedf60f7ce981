import { z } from 'zod';
import { STATUSES, type Status } from '../../core/records.ts';
import { agreementOf } from '../../signals/posts/kappa.ts';
import { SETTLED } from '../../store/community/communities.ts';
import { addLabel, queueFor, undoLabel } from '../../store/community/labelling.ts';
import { postsWithText } from '../../store/community/texts.node.ts';
import type { Db } from '../../store/tables.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { COMMUNITY, type Labelling, labelling, type QueuedPost, queuedPost, status } from './contract.ts';

const LABELS = `${COMMUNITY}/labels`;
const BATCH = 20;

async function queued(db: Db, study: string, post: string): Promise<QueuedPost> {
  const { thread, parent, ...own } = await postsWithText(db, study)
    .select(['thread', 'parent', 'wording', 'title', 'text'])
    .where('posts.id', '=', post)
    .executeTakeFirstOrThrow();
  const opening = postsWithText(db, study)
    .select('title')
    .where('thread', '=', thread)
    .where('parent', 'is', null);
  const title = own.title || (parent !== null && (await opening.limit(1).executeTakeFirst())?.title) || '';
  return { ...own, post, title, isReply: parent !== null };
}

async function agreementIn(db: Db, study: string): Promise<Pick<Labelling, 'agreement' | 'pairs'>> {
  // Each pair is taken in the order of their names, so that two coders give Cohen's table whoever came first.
  const cells = await db
    .selectFrom('post_labels as a')
    .innerJoin('post_labels as b', (on) => on.onRef('a.study', '=', 'b.study').onRef('a.post', '=', 'b.post'))
    .select(['a.coder as one', 'b.coder as other', 'a.status as row', 'b.status as column'])
    .select(({ fn }) => fn.countAll().as('count'))
    .where('a.study', '=', study)
    .where('a.turn', '<', SETTLED)
    .where('b.turn', '<', SETTLED)
    .whereRef('a.coder', '<', 'b.coder')
    .groupBy(['a.coder', 'b.coder', 'a.status', 'b.status'])
    .execute();
  const over = (some: typeof cells) => {
    const table = STATUSES.map(() => STATUSES.map(() => 0));
    for (const { row, column, count } of some)
      table[STATUSES.indexOf(row)][STATUSES.indexOf(column)] += Number(count);
    return agreementOf(table);
  };
  const pairs = new Map(
    cells.map(({ one, other }) => [JSON.stringify([one, other]), [one, other] as [string, string]]),
  );
  return {
    agreement: over(cells),
    pairs: [...pairs.values()].map((coders) => ({
      coders,
      ...over(cells.filter(({ one, other }) => one === coders[0] && other === coders[1])),
    })),
  };
}

export const labelRoutes = [
  route({
    method: 'get',
    path: LABELS,
    summary: 'How far the labelling is, and Cohen’s kappa',
    access: 'analyst',
    returns: labelling,
    async handle({ store: { db }, params: { study }, caller }) {
      const counts = await db
        .selectFrom('posts')
        .select(({ fn }) => ['turn', 'label', fn.countAll().as('count')])
        .where('study', '=', study)
        .where('turn', '>', 0)
        .groupBy(['turn', 'label'])
        .execute();
      const countOf = (turn: number, label: Status | null = null): number =>
        Number(counts.find((own) => own.turn === turn && own.label === label)?.count ?? 0);
      const { own } = await db
        .selectFrom('post_labels')
        .select(({ fn }) => fn.countAll().as('own'))
        .where('study', '=', study)
        .where('coder', '=', caller.name)
        .executeTakeFirstOrThrow();
      const [quit, smoking, unclear] = STATUSES.map((label) => countOf(SETTLED, label));
      return {
        own: Number(own),
        awaitingSecond: countOf(1),
        awaitingThird: countOf(2),
        settled: { quit, smoking, unclear },
        ...(await agreementIn(db, study)),
      };
    },
  }),
  route({
    method: 'get',
    path: `${COMMUNITY}/queue`,
    summary: 'The caller’s next posts to label, without authors, guesses or others’ labels. Audited',
    access: 'analyst',
    returns: z.array(queuedPost),
    handle: (call) =>
      audited(call, 'view posts to label', async (db, study) =>
        Promise.all((await queueFor(db, study, call.caller.name, BATCH)).map((id) => queued(db, study, id))),
      ),
  }),
  route({
    method: 'post',
    path: LABELS,
    summary: 'Label a post, in the wording that the queue gave. Audited',
    access: 'analyst',
    body: z.object({ post: z.string(), wording: z.int32(), status }),
    handle: (call) =>
      audited(call, 'label post', async (db, study) => {
        const { post, ...label } = call.body;
        if (!(await addLabel(db, { study, post, coder: call.caller.name }, { ...label, time: call.now() })))
          throw new Refusal('conflict', 'That post has since been edited, deleted or labelled.');
      }),
  }),
  route({
    method: 'delete',
    path: LABELS,
    summary: 'Take back the caller’s label of ?post=, if no coder has come after. Audited',
    access: 'analyst',
    handle: (call) =>
      audited(call, 'undo label', async (db, study) => {
        if (!(await undoLabel(db, { study, post: call.query.post ?? '', coder: call.caller.name })))
          throw new Refusal('conflict', 'That label can no longer be taken back.');
      }),
  }),
];
