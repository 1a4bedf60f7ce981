// Makes restored rows fit to serve from.
import { audit } from '../audit.node.ts';
import { eraseMember } from '../community/removing.node.ts';
import { eraseRows } from '../leaving.node.ts';
import { askForScrub } from '../scrubbing/scrub.node.ts';
import { keepValue, RESTORED } from '../server-state.ts';
import { COMMAND_LINE } from '../staff.node.ts';
import type { Db } from '../tables.ts';
import {
  addTombstone,
  memberMark,
  nameOf,
  participantMark,
  saltOf,
  type Tombstone,
  tombstonesIn,
} from '../tombstones.node.ts';

/** Returns how many it found. A tombstone that the backup's own table holds has already had its effect. */
export async function eraseAgain(db: Db, known: readonly Tombstone[], now: number): Promise<number> {
  const applied = new Set((await tombstonesIn(db)).map(nameOf));
  const fresh = known.filter((own) => !applied.has(nameOf(own)));
  const times = new Map(fresh.map(({ mark, time }) => [mark, time]));
  const studies: string[] = [];
  for (const person of await db
    .selectFrom('participants')
    .select(['id', 'study', 'joined', 'seed'])
    .execute()) {
    const time = times.get(participantMark(person));
    if (time === undefined) continue;
    await eraseRows(db, person, time);
    studies.push(person.study);
  }
  const salt = await saltOf(db);
  for (const { study, author } of await db
    .selectFrom('forum_members')
    .select(['study', 'author'])
    .execute()) {
    const time = times.get(memberMark(salt, study, author));
    if (time === undefined) continue;
    await eraseMember(db, study, author, time);
    studies.push(study);
  }
  for (const study of studies) await audit(db, now, { actor: COMMAND_LINE, action: 'erase again', study });
  for (const tombstone of fresh) await addTombstone(db, tombstone);
  // This may be another folder or bucket.
  await db.updateTable('tombstones').set({ filed: 0 }).execute();
  return studies.length;
}

/** Whatever was due by now may have gone out after the backup, so it is never sent. */
export async function settle(db: Db, now: number): Promise<void> {
  await db
    .updateTable('prompts')
    .set(({ fn, val }) => ({ push_after: null, delivery: fn.coalesce('delivery', val('unknown' as const)) }))
    .where('push_after', '<=', now)
    .execute();
  await db
    .updateTable('decisions')
    .set({ delivery: 'unknown' })
    .where('treated', '=', 1)
    .where('delivery', 'is', null)
    .execute();
  await keepValue(db, RESTORED, now);
  await db.updateTable('participants').set({ planned: 0 }).execute();
  // Any of these may have been used or ended since.
  await db.deleteFrom('sessions').execute();
  await db.deleteFrom('staff_links').execute();
  await askForScrub(db, 'empty the log');
}
