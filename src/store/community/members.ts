import type { ImportedPost } from '../../study/importers/forum-import.ts';
import type { Db, Tables } from '../tables.ts';

export type Member = Tables['forum_members'];

const NOT_OPTED_IN = { opted_in: null, opted_in_by: null, opted_in_how: null };

export function findMember(db: Db, study: string, author: string): Promise<Member | undefined> {
  return db
    .selectFrom('forum_members')
    .selectAll()
    .where('study', '=', study)
    .where('author', '=', author)
    .executeTakeFirst();
}

export async function setMember(
  db: Db,
  study: string,
  author: string,
  values: Partial<Member>,
): Promise<void> {
  await db
    .updateTable('forum_members')
    .set(values)
    .where('study', '=', study)
    .where('author', '=', author)
    .execute();
}

export function optOut(db: Db, study: string, author: string): Promise<void> {
  return setMember(db, study, author, NOT_OPTED_IN);
}

export async function unlink(db: Db, study: string, author: string): Promise<void> {
  await db.deleteFrom('forum_links').where('study', '=', study).where('author', '=', author).execute();
}

/** A name that has passed to another account loses what its former owner agreed to. */
export async function enrolAuthors(db: Db, study: string, posts: readonly ImportedPost[]): Promise<void> {
  const accounts = new Map(
    posts.flatMap(({ author, revision }) => (author ? [[author, revision?.account ?? null] as const] : [])),
  );
  if (accounts.size === 0) return;
  const known = await db
    .selectFrom('forum_members')
    .select(['author', 'account'])
    .where('study', '=', study)
    .where('author', 'in', [...accounts.keys()])
    .execute();
  const enrolled = new Set(known.map(({ author }) => author));
  const newcomers = [...accounts]
    .filter(([author]) => !enrolled.has(author))
    .map(([author, account]) => ({
      study,
      author,
      account,
      stale: 0,
      stage: 'unknown' as const,
      attempts: '[]',
    }));
  if (newcomers.length > 0) await db.insertInto('forum_members').values(newcomers).execute();
  for (const { author, account: former } of known) {
    const account = accounts.get(author);
    if (!account || account === former) continue;
    await setMember(db, study, author, { account, ...(former && NOT_OPTED_IN) });
    if (former) await unlink(db, study, author);
  }
}
