// The one way in for posts, from a webhook or a file.
import { deriveSeed } from '../../core/random.ts';
import type { Status } from '../../core/records.ts';
import type { ImportedPost } from '../../study/importers/forum-import.ts';
import type { Db, Tables } from '../tables.ts';
import { noteChange, SETTLED, weekOf } from './communities.ts';
import { enrolAuthors } from './members.ts';
import { dropPosts, dropWordings, recordRemovals } from './removing.node.ts';
import { addTexts, postsWithText, type Wording } from './texts.node.ts';
import { type News, type Removal, verdictOn } from './verdict.ts';

export type Arrival = Omit<ImportedPost, 'revision'> & { revision?: News };
export type Outcome = 'added' | 'updated' | 'unchanged' | 'removed' | 'kept out' | 'clashes';
type Held = Tables['posts'] & Wording;

export const LONGEST_TEXT = 50_000;
const UNVERSIONED: News = { version: 0, edited: 0, account: null, withdrawn: null, deletedAt: null };

/** As a database gives it back, and with one kind of line end, so that a stored text equals its next copy. */
function storable(text: string): string {
  return Buffer.from(text.replace(/\0|\r(?=\n)/g, '').slice(0, LONGEST_TEXT)).toString();
}

export function lotOf(id: string): number {
  return deriveSeed(0, id) / 2 ** 32 - 1;
}

function newsOf({ revision = UNVERSIONED, title, text }: Arrival): News {
  return title || text ? revision : { ...revision, withdrawn: revision.withdrawn ?? 'hidden' };
}

function isReworded(post: Wording, held: Held | undefined): boolean {
  return post.title !== held?.title || post.text !== held.text;
}

function rowOf(study: string, post: Arrival, held: Held | undefined, wording: number): Tables['posts'] {
  const { id, thread, parent, author, time } = post;
  const { version, edited } = newsOf(post);
  const { turn = 0, label = null } = held?.wording === wording ? held : {};
  return {
    study,
    id,
    thread,
    parent,
    author,
    time,
    week: weekOf(time),
    version,
    edited,
    wording,
    turn,
    label,
    stale: (held?.stale ?? 0) + 1,
    status: null,
    doubt: lotOf(id),
    days: null,
    unit: null,
    relapse: null,
  };
}

async function store(db: Db, study: string, posts: Arrival[], holding: Map<string, Held>): Promise<void> {
  if (posts.length === 0) return;
  const reworded = posts.filter((post) => isReworded(post, holding.get(post.id)));
  await dropWordings(
    db,
    study,
    reworded.flatMap(({ id }) => holding.get(id) ?? []),
  );
  let next = await addTexts(db, reworded);
  const rows = posts.map((post) => {
    const held = holding.get(post.id);
    return rowOf(study, post, held, held && !isReworded(post, held) ? held.wording : next++);
  });
  const ids = posts.map(({ id }) => id);
  await db.deleteFrom('posts').where('study', '=', study).where('id', 'in', ids).execute();
  await db.insertInto('posts').values(rows).execute();
  await enrolAuthors(db, study, posts);
  await noteChange(
    db,
    study,
    posts.flatMap(({ id, author }) => [author, holding.get(id)?.author ?? null]),
  );
}

/** A file's status counts as settled, unless a coder here has had the post. Returns those that changed. */
async function takeStatuses(db: Db, study: string, posts: Arrival[]): Promise<string[]> {
  const changed: string[] = [];
  for (const label of new Set(posts.flatMap(({ status }): Status[] => (status ? [status] : [])))) {
    const ids = posts.filter(({ status }) => status === label).map(({ id }) => id);
    const coded = db
      .selectFrom('post_labels')
      .select('post')
      .where('study', '=', study)
      .where('post', 'in', ids);
    const rows = await db
      .updateTable('posts')
      .set((of) => ({ label, turn: SETTLED, stale: of('stale', '+', 1) }))
      .where('study', '=', study)
      .where('id', 'in', ids)
      .where('id', 'not in', coded)
      .where('label', 'is distinct from', label)
      .returning('id')
      .execute();
    changed.push(...rows.map(({ id }) => id));
  }
  if (changed.length > 0) await noteChange(db, study);
  return changed;
}

/** Takes one batch of posts with distinct ids, within `forForums`, and says what became of each. */
export async function receive(db: Db, study: string, batch: readonly Arrival[]): Promise<Outcome[]> {
  const posts = batch.map((post) => ({ ...post, title: storable(post.title), text: storable(post.text) }));
  const [ids, threads] = [posts.map(({ id }) => id), posts.map(({ thread }) => thread)];
  const byId = <Row extends { id: string }>(rows: Row[]): Map<string, Row> =>
    new Map(rows.map((row) => [row.id, row]));
  const holding = byId(
    await postsWithText(db, study)
      .selectAll('posts')
      .select(['title', 'text'])
      .where('posts.id', 'in', ids)
      .execute(),
  );
  const removed = byId(
    await db
      .selectFrom('post_removals')
      .selectAll()
      .where('study', '=', study)
      .where('id', 'in', ids)
      .execute(),
  );
  const closed = byId(
    await db
      .selectFrom('closed_threads')
      .select(['thread as id', 'reason'])
      .where('study', '=', study)
      .where('thread', 'in', threads)
      .execute(),
  );

  const stored: Arrival[] = [];
  const removals: (Removal & { id: string })[] = [];
  const outcomeOf = (post: Arrival): Outcome => {
    const held = holding.get(post.id);
    if (held && !post.revision && held.time !== post.time && held.author !== post.author) return 'clashes';
    // An empty cell may be a slip, so it must not bar the post from a corrected file.
    if (!held && !post.revision && !post.title && !post.text) return 'kept out';
    const verdict = verdictOn(newsOf(post), held, removed.get(post.id));
    if (verdict === 'ignore') return held ? 'unchanged' : 'kept out';
    if (verdict !== 'store') {
      removals.push({ ...verdict, id: post.id });
      return held ? 'removed' : 'kept out';
    }
    const closure = closed.get(post.thread)?.reason;
    const reopens = closure === 'deleted' && post.parent === null && post.revision?.event === 'recovered';
    if (closure && !reopens) return 'kept out';
    const isPlaced = (['thread', 'author', 'time'] as const).every((key) => held?.[key] === post[key]);
    if (!post.revision && isPlaced && !isReworded(post, held)) return 'unchanged';
    stored.push(post);
    return held ? 'updated' : 'added';
  };
  const outcomes = posts.map(outcomeOf);

  await dropPosts(
    db,
    study,
    removals.flatMap(({ id }) => holding.get(id) ?? []),
  );
  await recordRemovals(db, study, removals);
  for (const { thread } of stored.filter((post) => closed.has(post.thread)))
    await db.deleteFrom('closed_threads').where('study', '=', study).where('thread', '=', thread).execute();
  await store(db, study, stored, holding);
  // A status is of the text that came with it.
  const current = posts.filter((post) => stored.includes(post) || !isReworded(post, holding.get(post.id)));
  const labelled = new Set(await takeStatuses(db, study, current));
  return outcomes.map((own, index) => (own === 'unchanged' && labelled.has(ids[index]) ? 'updated' : own));
}

/** Discourse tells of a new title apart from the post that bears it. */
export async function retitle(db: Db, study: string, thread: string, title: string): Promise<void> {
  const held = await postsWithText(db, study)
    .selectAll('posts')
    .select(['title', 'text'])
    .where('thread', '=', thread)
    .where('parent', 'is', null)
    .executeTakeFirst();
  if (!held || held.title === storable(title)) return;
  const revision = { ...UNVERSIONED, version: held.version, edited: held.edited };
  const post = { ...held, title: storable(title), status: undefined, revision };
  await store(db, study, [post], new Map([[held.id, held]]));
}
