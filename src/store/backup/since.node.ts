// Restoring over a later state of the same installation takes back data, but nobody's choices or access. The
// tables that hold those are set aside as temporary ones, and their rows are laid over the backup's.
import { type RawBuilder, sql } from 'kysely';
import { DAY } from '../../core/time.ts';
import { noteChange } from '../community/communities.ts';
import { dropPosts } from '../community/removing.node.ts';
import type { Db, Tables } from '../tables.ts';
import type { Header } from './format.ts';
import { RECIPIENTS } from './keys.node.ts';

type Name = keyof Tables;
type Condition = RawBuilder<unknown>;

const ALL = sql`true`;
const OF_PEOPLE = sql`participant in (select id from participants)`;
const OF_STUDIES = sql`(study is null or study in (select id from studies))`;
const OF_FORMER_PEOPLE = sql`participant in (select id from former_participants)`;
const OF_FORMER_STUDIES = sql`study in (select id from former_studies)`;

/** Their rows take the place of the backup's, for the people and studies that both states have. */
const REPLACED: [Name, going: Condition, coming: Condition][] = [
  ['devices', OF_FORMER_PEOPLE, OF_PEOPLE],
  ['loggers', OF_FORMER_PEOPLE, OF_PEOPLE],
  ['consents', OF_FORMER_PEOPLE, OF_PEOPLE],
  ['staff', ALL, OF_STUDIES],
  ['accounts', ALL, ALL],
  ['credentials', ALL, ALL],
  ['staff_push', ALL, ALL],
  ['post_removals', OF_FORMER_STUDIES, OF_STUDIES],
  ['closed_threads', OF_FORMER_STUDIES, OF_STUDIES],
];

/** The audit entry that a backup leaves just before its moment. */
export function backupAction(id: string): string {
  return `back up as ${id}`;
}

const former = (table: Name): RawBuilder<unknown> => sql.id(`former_${table}`);

async function runAll(db: Db, statements: RawBuilder<unknown>[]): Promise<void> {
  for (const statement of statements) await statement.execute(db);
}

/** False for another installation, and for a copy that is older than the backup. */
async function hasSeen(db: Db, { id, created }: Header): Promise<boolean> {
  const entry = db.selectFrom('audit').select('id').where('time', '=', created);
  return (await entry.where('action', '=', backupAction(id)).executeTakeFirst()) !== undefined;
}

const WITHDRAWALS = sql`update participants set withdrawn = f.withdrawn, push = null
  from former_participants f where f.id = participants.id and f.withdrawn is not null`;

const CHOICES = [
  sql`update participants set consent = f.consent, preferences = f.preferences, push = f.push,
    recovery_hash = f.recovery_hash, paused_until = f.paused_until, paused_for = f.paused_for,
    arm = coalesce(participants.arm, f.arm) from former_participants f where f.id = participants.id`,
  // A change of zone moves records to other days.
  sql`delete from tallies where participant in (select participant from former_records f
    where not exists (select 1 from records r where r.participant = f.participant and r.id = f.id))`,
  sql`insert into records select * from former_records where ${OF_PEOPLE} on conflict do nothing`,
  sql`insert into trials select * from former_trials where ${OF_STUDIES} on conflict (study) do update
    set allocated = excluded.allocated, frozen = coalesce(trials.frozen, excluded.frozen),
    stopped = excluded.stopped, locked = coalesce(trials.locked, excluded.locked)`,
  sql`update former_audit set participant = null
    where not exists (select 1 from participants p where p.id = former_audit.participant)`,
  sql`update former_audit set study = null where not ${OF_STUDIES}`,
  sql`insert into audit select * from former_audit where true on conflict do nothing`,
  sql`insert into server_state select * from former_server_state where true
    on conflict (name) do update set value = excluded.value`,
  sql`update communities set secret = f.secret from former_communities f where f.study = communities.study`,
  sql`update forum_members set opted_in = null, opted_in_by = null, opted_in_how = null
    where (study, author) not in (select study, author from former_forum_members)`,
  sql`delete from forum_links
    where (participant, author) not in (select participant, author from former_forum_links)`,
];

/** A post that was taken down and then put back has both a removal and a row. */
const TAKEN_DOWN = sql<Pick<Tables['posts'], 'study' | 'id' | 'author' | 'wording'>>`
  select study, id, author, wording from posts
  where ((study, id) in (select study, id from post_removals)
    or (study, thread) in (select study, thread from closed_threads))
  and (study, id) not in (select study, id from former_posts)`;

async function takeDownPosts(db: Db): Promise<void> {
  const { rows } = await TAKEN_DOWN.execute(db);
  for (const { study } of await db.selectFrom('communities').select('study').execute()) {
    await dropPosts(
      db,
      study,
      rows.filter((post) => post.study === study),
    );
    await noteChange(db, study);
  }
}

async function layOver(db: Db): Promise<void> {
  for (const [table, going, coming] of REPLACED)
    await runAll(db, [
      sql`delete from ${sql.id(table)} where ${going}`,
      sql`insert into ${sql.id(table)} select * from ${former(table)} where ${coming}`,
    ]);
  await runAll(db, CHOICES);
  await takeDownPosts(db);
}

/**
 * Call it before the tables are dropped, and what it returns once they are restored and up to date. That says
 * whether the data here was a later state of the backup's. `db` is a transaction.
 */
export async function setAside(db: Db, header: Header): Promise<() => Promise<boolean>> {
  const isLater = await hasSeen(db, header);
  const later: [Name, Condition][] = [
    ...REPLACED.map(([table]): [Name, Condition] => [table, ALL]),
    ['records', sql`kind = 'settings'`],
    ['studies', ALL],
    ['trials', ALL],
    ['audit', sql`time > ${sql.lit(header.created - DAY)}`],
    ['server_state', sql`name = ${sql.lit(RECIPIENTS)}`],
    ['communities', ALL],
    ['forum_members', sql`opted_in is not null`],
    ['forum_links', ALL],
    ['posts', sql`(study, id) in (select study, id from post_removals)`],
  ];
  const kept: [Name, Condition][] = [['participants', ALL], ...(isLater ? later : [])];
  for (const [table, condition] of kept)
    await sql`create temporary table ${former(table)} as select * from ${sql.id(table)} where ${condition}`.execute(
      db,
    );
  return async (): Promise<boolean> => {
    if (isLater) await layOver(db);
    await WITHDRAWALS.execute(db);
    for (const [table] of kept) await sql`drop table ${former(table)}`.execute(db);
    return isLater;
  };
}
