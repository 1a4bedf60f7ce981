// The posts paper's procedure: two coders label a post apart, and where they differ a third decides.
import type { Status } from '../../core/records.ts';
import type { Db } from '../tables.ts';
import { noteChange, SETTLED } from './communities.ts';

export interface Coding {
  study: string;
  post: string;
  coder: string;
}

function labelsOf(db: Db, { study, post }: Coding) {
  return db
    .selectFrom('post_labels')
    .select(['turn', 'coder', 'status'])
    .where('study', '=', study)
    .where('post', '=', post)
    .orderBy('turn')
    .execute();
}

async function settle(db: Db, { study, post }: Coding, statuses: Status[]): Promise<void> {
  const [first, second, third] = statuses;
  const label = third ?? (second && second === first ? second : null);
  await db
    .updateTable('posts')
    .set((of) => ({ label, turn: label ? SETTLED : statuses.length, stale: of('stale', '+', 1) }))
    .where('study', '=', study)
    .where('id', '=', post)
    .execute();
  await noteChange(db, study);
}

/** Posts that others have begun come first, so that work gets finished. Within each turn, the least certain. */
export async function queueFor(db: Db, study: string, coder: string, count: number): Promise<string[]> {
  const ids: string[] = [];
  const own = db
    .selectFrom('post_labels')
    .select('post')
    .where('study', '=', study)
    .where('coder', '=', coder);
  for (const turn of [2, 1, 0]) {
    const posts = await db
      .selectFrom('posts')
      .select('id')
      .where('study', '=', study)
      .where('turn', '=', turn)
      .where('label', 'is', null)
      .where('id', 'not in', own)
      .orderBy('doubt', 'desc')
      .limit(count - ids.length)
      .execute();
    ids.push(...posts.map(({ id }) => id));
  }
  return ids;
}

/** False if the post is gone, reworded or settled, or this coder has had it. Call this within `forForums`. */
export async function addLabel(
  db: Db,
  coding: Coding,
  { wording, status, time }: { wording: number; status: Status; time: number },
): Promise<boolean> {
  const held = await db
    .selectFrom('posts')
    .select(['wording', 'turn'])
    .where('study', '=', coding.study)
    .where('id', '=', coding.post)
    .executeTakeFirst();
  const earlier = await labelsOf(db, coding);
  if (
    held?.wording !== wording ||
    held.turn === SETTLED ||
    earlier.some(({ coder }) => coder === coding.coder)
  )
    return false;
  await db
    .insertInto('post_labels')
    .values({ ...coding, turn: earlier.length + 1, status, time })
    .execute();
  await settle(db, coding, [...earlier.map((own) => own.status), status]);
  return true;
}

/** False unless the coder's label is the post's last, since a later one depended on it. */
export async function undoLabel(db: Db, coding: Coding): Promise<boolean> {
  const labels = await labelsOf(db, coding);
  const last = labels.pop();
  if (last?.coder !== coding.coder) return false;
  await db
    .deleteFrom('post_labels')
    .where('study', '=', coding.study)
    .where('post', '=', coding.post)
    .where('turn', '=', last.turn)
    .execute();
  await settle(
    db,
    coding,
    labels.map(({ status }) => status),
  );
  return true;
}
