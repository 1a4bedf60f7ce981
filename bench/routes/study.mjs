// A trial in progress, with all else that grows on a server: a forum, alerts and an audit log.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { HOUR, MINUTE } from '../../dist/core/time.js';
import * as library from '../../dist/server/index.node.js';
import { gatherPosts, takePosts } from '../../dist/store/community/importing.node.js';
import { refreshCommunity } from '../../dist/store/community/refresh.node.js';
import { hashOf } from '../../dist/store/secrets.node.js';
import { withStore } from '../../dist/store/store.node.js';
import { WORK } from '../harness.mjs';
import { forumTable, postsModel } from '../large-forum.mjs';
import { END, largeStudy, STUDY } from '../large-study.mjs';

/** Long enough for the first follow-up. */
export const DAYS = 37;
export const FOR_EACH_PERSON = { posts: 100, members: 3, auditEntries: 200 };
const SEED = 9;
/** Just after a round, when people are awake in all of the study's time zones. */
export const NOW = END + 15 * HOUR + MINUTE;

async function addForum(data, people) {
  const { model, report } = await postsModel();
  const { version } = await library.registerModel(model, { data, report });
  await library.activateModel('posts', version, { data, unproven: true });
  const file = join(WORK, 'routes-posts.jsonl');
  const [posts, members] = [FOR_EACH_PERSON.posts * people, FOR_EACH_PERSON.members * people];
  writeFileSync(file, await forumTable({ posts, members, days: 700, end: END, seed: SEED }));
  await withStore(data, async (store) => {
    await takePosts(store.db, STUDY, await gatherPosts(file, { format: 'table' }));
    await refreshCommunity(store, STUDY, () => END);
    await store.db.updateTable('forum_members').set({ opted_in: END }).execute();
  });
  rmSync(file);
}

async function addLogs({ db }) {
  await sql`with recursive turns (turn) as (
      select 1 union all select turn + 1 from turns where turn < ${FOR_EACH_PERSON.auditEntries})
    insert into audit (id, time, actor, action, study, participant)
    select id || '-' || turn, joined + turn * ${4 * HOUR} + seed, 'Nurse ' || (seed % 7), 'view timeline', study, id
    from turns, participants`.execute(db);
  await sql`insert into alerts (participant, id, study, time, survey, item, answer, notify, pushed)
    select id, 'low', study, ${END} - seed * ${MINUTE}, 'evening', 'mood', '1', '[]', 1
    from participants where seed % 10 = 1`.execute(db);
}

/** Leaves what a running server keeps: plans, tallies, and what each person's records come to. */
async function runOneRound(data) {
  let now = NOW - 2 * MINUTE;
  const server = await library.serve({ data, port: 0, now: () => now, onLog() {} });
  await server.tick();
  now = NOW;
  await server.tick();
  await server.close();
}

/** Its data folder, which is built once, and again when its recipe changes. */
export async function keptStudy(people) {
  const data = join(WORK, `routes-${people}`);
  const [stamp, recipe] = [join(data, 'furnished'), hashOf(readFileSync(new URL(import.meta.url), 'utf8'))];
  const isFurnished = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === recipe;
  if (!isFurnished()) rmSync(data, { recursive: true, force: true });
  await largeStudy(people, data, DAYS, SEED);
  if (isFurnished()) return data;
  await addForum(data, people);
  await withStore(data, addLogs);
  await runOneRound(data);
  writeFileSync(stamp, recipe);
  return data;
}
