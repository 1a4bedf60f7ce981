import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { predict, timelines } from '../src/api/index.node.ts';
import { DAY } from '../src/core/time.ts';
import { loadSimulatedForum } from '../src/server/index.node.ts';
import { setCommunity } from '../src/store/community/communities.ts';
import { gatherPosts, takePosts } from '../src/store/community/importing.node.ts';
import { receive } from '../src/store/community/receiving.node.ts';
import { forForums } from '../src/store/locking.ts';
import { openStore } from '../src/store/store.node.ts';
import { folderWith, hasShared, read, SHARED } from './support/files.ts';
import { activatePosts, discourseOf, discoursePost, simulatedForum, withForum } from './support/forum.ts';
import { startStudy } from './support/server.ts';
import { DEFAULT_BACKEND, hasServices } from './support/services.ts';

let server, db, forum;
beforeAll(async () => {
  [server, forum] = await Promise.all([startStudy({ change: withForum }), simulatedForum()]);
  ({ db } = await openStore(server.data));
});
afterAll(() => Promise.all([server.close(), db.destroy()]));

/** A study of its own, with a manager and a webhook. */
async function community(study) {
  await server.save(server.yaml.replace('id: sensors', `id: ${study}`));
  const as = async (name, role) => {
    const token = await server.staff(`${name} of ${study}`, role, study);
    const call = (route, body) => {
      const [method, path = ''] = route.split(' ');
      return server.call(`${method} /api/studies/${study}/community${path}`, token, body);
    };
    return { token, call, get: async (path = '') => (await call(`GET ${path}`)).body };
  };
  const manager = await as('Cal', 'coordinator');
  const send = discourseOf(server, (await manager.call('POST /secret')).body.secret, study);
  const posts = () =>
    db
      .selectFrom('posts')
      .innerJoin('post_texts', 'post_texts.id', 'wording')
      .selectAll('posts')
      .select(['title', 'text'])
      .where('study', '=', study)
      .orderBy('posts.id')
      .execute();
  const texts = async () => Object.fromEntries((await posts()).map(({ id, text }) => [id, text]));
  async function upload(files, settings) {
    const id = randomUUID();
    for (const [name, body] of Object.entries(files))
      await fetch(`${server.url}/api/studies/${study}/community/imports/${id}/${encodeURIComponent(name)}`, {
        method: 'PUT',
        headers: { authorization: `Bearer ${manager.token}` },
        body,
      });
    expect((await manager.call(`POST /imports/${id}`, settings)).status).toBe(204);
    return async () => (await manager.get('/sources')).imports.find((own) => own.id === id);
  }
  return { ...manager, study, data: server.data, as, send, posts, texts, upload };
}

const hasFile = DEFAULT_BACKEND === 'sqlite';
// By another process, since closing the file in this one would drop the server's locks.
const onDisk = () =>
  execFileSync('cat', ['unlit.db', 'unlit.db-wal'], { cwd: server.data, encoding: 'latin1', maxBuffer: 1e8 });

describe('the webhook', () => {
  let own;
  beforeAll(async () => {
    own = await community('hooked');
  });

  test('takes only what its present secret signed, and is not limited by address', async () => {
    const old = own.send;
    const { secret } = (await own.call('POST /secret')).body;
    own.send = discourseOf(server, secret, 'hooked');
    expect(await old('post_created', discoursePost(1, 'Forged'))).toBe(401);
    expect((await own.call('POST /discourse', { post: discoursePost(1, 'Unsigned') })).status).toBe(401);
    expect(await own.get('/sources')).toMatchObject({
      webhook: { lastEvent: null, lastRefusal: expect.any(Number) },
    });
    expect(await own.send('post_created', { id: 1 })).toBe(400);
    const statuses = await Promise.all(Array.from({ length: 125 }, () => own.send('ping', 'OK')));
    expect(new Set(statuses)).toEqual(new Set([204]));
    expect(await own.texts()).toEqual({});
    expect(JSON.stringify([await own.get('/sources'), server.logs])).not.toContain(secret);
  });

  test.skipIf(!hasShared)('accepts a published payload under its independently made signature', async () => {
    const sample = (name) => read(SHARED, `formats/discourse/webhook-post.${name}.json`);
    const { secret, headers } = JSON.parse(sample('headers'));
    await setCommunity(db, 'sensors', { secret });
    const { status } = await server.call(
      'POST /api/studies/sensors/community/discourse',
      '',
      sample('body'),
      headers,
    );
    expect(status).toBe(204);
    expect(await db.selectFrom('posts').selectAll().where('study', '=', 'sensors').execute()).toMatchObject([
      {
        id: '25862',
        thread: 'topic-4946',
        author: 'u_9ca3e25fd9',
        time: Date.parse('2022-03-03T06:33:26.005Z'),
      },
    ]);
  });

  test('keeps no private message, whisper, hidden post or notice, nor one that becomes one', async () => {
    const kinds = [
      { topic_archetype: 'private_message' },
      { post_type: 4 },
      { post_type: 3 },
      { hidden: true },
      { username: 'discobot', user_id: -2 },
    ];
    for (const [index, kind] of kinds.entries()) {
      await own.send('post_created', discoursePost(10 + index, 'never-kept', kind));
      const before = discoursePost(20 + index, 'public at first');
      await own.send('post_created', before);
      await own.send('post_edited', { ...before, ...kind, version: 2 });
      await own.send('post_created', before);
    }
    expect(await own.texts()).toEqual({});
    if (hasFile) expect(onDisk()).not.toContain('never-kept');
  });

  test('follows a topic through a new title, deletion, recovery and being made private', async () => {
    const [first, reply] = [
      discoursePost(30, 'Opening'),
      discoursePost(31, 'Reply', { topic_id: 30, post_number: 2 }),
    ];
    for (const post of [reply, first]) await own.send('post_created', post);
    await own.send('topic_edited', { id: 30, title: 'Day 3', archetype: 'regular' });
    await own.send('post_created', first);
    expect((await own.posts()).map(({ title }) => title)).toEqual(['Day 3', '']);
    const deleted = { ...first, deleted_at: '2025-03-04T00:00:00Z' };
    await own.send('post_destroyed', deleted);
    for (const post of [first, reply]) await own.send('post_created', post);
    expect(await own.texts()).toEqual({});
    await own.send('post_recovered', first);
    await own.send('post_edited', reply);
    await own.send('post_destroyed', deleted);
    expect(await own.texts()).toEqual({ 30: 'Opening', 31: 'Reply' });
    await own.send('topic_edited', { id: 30, title: 'Day 3', archetype: 'private_message' });
    await own.send('post_recovered', first);
    expect(await own.texts()).toEqual({});
  });

  test('a name that passes to another account loses its opt-in', async () => {
    await own.send('post_created', discoursePost(40, 'Mine', { username: 'sam', user_id: 1 }));
    await own.call('PUT /member/opt-in?name=sam', { how: 'By message' });
    await own.send('post_created', discoursePost(41, 'Mine too', { username: 'sam', user_id: 1 }));
    expect((await own.get('/member?name=sam')).optedIn).toMatchObject({
      how: 'By message',
      by: 'Cal of hooked',
    });
    await own.send('post_created', discoursePost(42, 'New here', { username: 'sam', user_id: 2 }));
    expect(await own.get('/member?name=sam')).toMatchObject({ optedIn: null, guess: null });
  });
});

test('imports agree with the webhook, can be repeated, and leave no deleted text on disk', async () => {
  const own = await community('imported');
  const saved = Array.from({ length: 400 }, (_, id) =>
    discoursePost(id, `${`mark-${id}-é `.repeat(1 + ((id * 37) % 500))}`, {
      topic_id: 1,
      post_number: id + 2,
    }),
  );
  const isDoomed = (id) => id % 8 === 0;
  await own.send('post_edited', { ...saved[1], version: 2, cooked: '<p>Edited</p>' });
  await own.send('post_created', saved[2]);
  const secretive = discoursePost(999, 'for-your-eyes', { topic_archetype: 'private_message' });
  const files = {
    '../../page 1.json': JSON.stringify({ latest_posts: [...saved.slice(0, 200), secretive] }),
    'page2.json.gz': gzipSync(JSON.stringify({ latest_posts: saved.slice(200) })),
  };
  const first = await own.upload(files, { format: 'discourse' });
  await server.tick();
  expect((await first()).report).toMatchObject({
    added: 398,
    unchanged: 2,
    remarks: { 'skipped, as private': 1 },
  });
  expect(await own.get()).toMatchObject({ posts: 400, members: 1, model: null, updating: false });

  for (const post of saved.filter(({ id }) => isDoomed(id))) await own.send('post_destroyed', post);
  const second = await own.upload(files, { format: 'discourse' });
  const faulty = await own.upload(
    { 'posts.csv': 'id;thread;time;text\na;a;2024-01-01;Fine\nb;b;01/05/2024;Ambiguous\n' },
    { format: 'table' },
  );
  await server.tick();
  expect((await second()).report).toMatchObject({ added: 0, updated: 0, unchanged: 350 });
  expect((await faulty()).problem).toMatch(
    /^posts.csv, row 3: .*01\/05\/2024.* Choose the order of day and month/,
  );
  const texts = await own.texts();
  expect([Object.keys(texts).length, texts[1]]).toEqual([350, 'Edited']);
  if (!hasFile) return;
  const found = new Set([...onDisk().matchAll(/mark-(\d+)-/g)].map(([, id]) => Number(id)));
  expect([found.size, [...found].filter(isDoomed)]).toEqual([349, []]);
  expect(readdirSync(join(server.data, 'uploads'))).toEqual([]);
  expect(existsSync(join(server.data, 'page 1.json'))).toBe(false);
});

test('a table’s statuses are labels, and a file with slips in it loses nothing', async () => {
  const own = await community('tabled');
  const take = async (...rows) => {
    const lines = ['id,thread,author,time,text,status', ...rows].join('\r\n');
    const source = join(folderWith({ 'posts.csv': lines }), 'posts.csv');
    return takePosts(db, 'tabled', await gatherPosts(source, { format: 'table', timezone: 'Europe/Paris' }));
  };
  await take(
    'a,a,ann,2024-05-01 12:00,"<p>Day 3</p>",Quit',
    'b,a,bob,2024-05-02,,',
    'c,a,,2024-05-03,"One\nTwo",',
  );
  await expect(take('a,a,ann,2024-05-01 12:00,,')).rejects.toThrow('No public post with any text');
  expect(
    await take(
      'a,z,cyd,2020-01-01,Another post,smoking',
      'b,a,bob,2024-05-02,Found,',
      'c,a,,2024-05-03,"One\r\nTwo",unclear',
    ),
  ).toMatchObject({
    added: 1,
    updated: 1,
    remarks: { 'left out, as a post of another author and time has the same id': 1 },
  });
  expect(await own.posts()).toMatchObject([
    { text: 'Day 3', label: 'quit', time: Date.UTC(2024, 4, 1, 10) },
    { text: 'Found', label: null },
    { text: 'One\nTwo', author: null, label: 'unclear' },
  ]);
});

test.skipIf(!hasServices)(
  'on PostgreSQL, copies that arrive at once leave each post in its last state',
  async () => {
    const shared = await startStudy({ backend: 'postgres' });
    onTestFinished(shared.close);
    const token = await shared.staff('Cal', 'admin');
    const call = async (route) =>
      (await shared.call(route.replace(' ', ' /api/studies/sensors/community'), token)).body;
    const send = discourseOf(shared, (await call('POST /secret')).secret);
    const statuses = await Promise.all(
      [1, 2, 3, 4, 5, 6].flatMap((id) => [
        send(id % 2 ? 'post_edited' : 'post_destroyed', discoursePost(id, 'Second', { version: 2 })),
        send('post_created', discoursePost(id, 'First')),
      ]),
    );
    await shared.tick();
    expect(new Set(statuses)).toEqual(new Set([204]));
    expect((await call('GET /queue')).map(({ post, text }) => post + text).sort()).toEqual([
      '1Second',
      '3Second',
      '5Second',
    ]);
    expect(await call('GET ')).toMatchObject({ posts: 3, members: 1, problem: null });
  },
);

test('two coders label apart, a third breaks their tie, and an edit starts the post again', async () => {
  const own = await community('coded');
  const [ann, bob, cyd] = [own, await own.as('Bob', 'analyst'), await own.as('Cyd', 'analyst')];
  for (const id of [1, 2, 3, 4]) await own.send('post_created', discoursePost(id, `Post ${id}`));
  const queue = await ann.get('/queue');
  const label = async (coder, id, status) =>
    (await coder.call('POST /labels', { ...queue.find(({ post }) => post === String(id)), status })).status;
  const waitingFor = async (coder) => (await coder.get('/queue')).map(({ post }) => Number(post));
  const settled = async () => (await own.posts()).map((post) => post.label);

  await label(ann, 3, 'quit');
  expect([await label(ann, 3, 'quit'), (await waitingFor(ann)).sort()]).toEqual([409, [1, 2, 4]]);
  expect((await bob.get('/queue'))[0]).toEqual({
    ...{ post: '3', wording: expect.any(Number), title: 'Hello', text: 'Post 3', isReply: false },
  });
  await label(bob, 3, 'smoking');
  for (const coder of [bob, ann]) await label(coder, 1, 'quit');
  for (const coder of [ann, bob]) await label(coder, 2, 'unclear');
  expect([await waitingFor(bob), await waitingFor(cyd)]).toEqual([[4], [3, 4]]);
  expect([await label(cyd, 1, 'smoking'), (await ann.call('DELETE /labels?post=3')).status]).toEqual([
    409, 409,
  ]);
  await label(cyd, 3, 'quit');
  await cyd.call('DELETE /labels?post=3');
  expect(await settled()).toEqual(['quit', 'unclear', null, null]);
  await label(cyd, 3, 'smoking');
  expect(await settled()).toEqual(['quit', 'unclear', 'smoking', null]);
  // They agree on 2 of 3, and would by chance on (2 × 1 + 1 × 1) / 9.
  expect(await bob.get('/labels')).toMatchObject({
    own: 3,
    agreement: { posts: 3, kappa: expect.closeTo(0.5) },
  });

  await own.send('post_edited', discoursePost(1, 'Post 1', { version: 2 }));
  await own.send('post_edited', discoursePost(2, 'I gave in', { version: 2 }));
  expect([await settled(), await label(ann, 2, 'unclear')]).toEqual([['quit', null, 'smoking', null], 409]);
  expect((await waitingFor(ann)).sort()).toEqual([2, 4]);
});

describe('with a model', () => {
  let own, optedIn;
  const tableIn = (folder, name) =>
    Papa.parse(read(folder, name), { header: true, skipEmptyLines: true }).data;
  const hoursAgo = (hours) => new Date(server.clock.now() - hours * 36e5).toISOString();
  beforeAll(async () => {
    own = await community('scored');
    ({ optedIn } = await loadSimulatedForum(forum.folder, { data: server.data, study: 'scored', coded: 0 }));
    await activatePosts(own, forum.model);
    await server.tick();
  });

  test('posts scored one by one get the statuses and timelines that the library gives the export', async () => {
    const said = [
      'It has been 3 weeks since my last cigarette.',
      'Well done!',
      'I relapsed and am smoking again.',
    ];
    const write = (index) =>
      own.send(
        'post_created',
        discoursePost(index + 1, said[index], {
          ...{ topic_id: 1, post_number: index + 1, created_at: hoursAgo(0.9 - index / 10) },
          ...{ username: optedIn[index % 2], user_id: 1 + (index % 2) },
        }),
      );
    await write(2);
    await server.tick();
    await Promise.all([0, 1].map(write));
    await server.tick();

    const folder = await server.exported('scored');
    const { rows } = await predict(forum.model, folder);
    const doubts = new Map(
      rows.map(({ id, quit, smoking, unclear }) => [id, 1 - Math.max(quit, smoking, unclear)]),
    );
    const posts = await own.posts();
    expect(posts.map(({ doubt }) => doubt)).toEqual(posts.map(({ id }) => expect.closeTo(doubts.get(id), 9)));
    const open = posts.filter(({ label }) => !label).map(({ id }) => doubts.get(id));
    expect((await own.get('/queue')).map(({ post }) => doubts.get(post))).toEqual(
      open.sort((a, b) => b - a).slice(0, 20),
    );
    for (const { author, stage, attempts } of await timelines(forum.model, folder)) {
      if (!optedIn.includes(author)) continue;
      const { guess } = await own.get(`/member?name=${author}`);
      expect([guess.stage, guess.attempts.map(({ ending }) => ending ?? null)]).toEqual([
        stage,
        attempts.map(({ ending }) => ending),
      ]);
    }
    expect((await own.get('/support')).members[0]).toMatchObject({
      name: optedIn[0],
      stage: 'after-relapse',
    });

    const { weeks } = await own.get();
    for (const { start, posts: count, members, byStatus } of weeks) {
      const those = posts.filter(({ time }) => time >= start && time < start + 7 * DAY);
      const smoking = those.filter(({ status }) => status === 'smoking');
      const authorsOf = (some) => new Set(some.map(({ author }) => author).filter(Boolean)).size;
      expect([new Date(start).getUTCDay(), count, members]).toEqual([1, those.length, authorsOf(those)]);
      if (members < 5) expect(byStatus).toBeNull();
      if (byStatus)
        expect([byStatus.posts.smoking, byStatus.members.smoking]).toEqual([
          smoking.length,
          authorsOf(smoking),
        ]);
    }
    expect(new Set(weeks.map(({ byStatus }) => byStatus === null)).size).toBe(2);
  });

  test('no view with a guess names or quotes a member who has not opted in', async () => {
    const views = () =>
      Promise.all(
        [
          '',
          '/support',
          '/recommendations?stage=preparing&count=20',
          `/recommendations?name=${optedIn[1]}`,
        ].map(own.get),
      );
    const [, , { posts: offered }] = await views();
    const leavers = [optedIn[0], offered.find(({ author }) => author !== optedIn[1]).author];
    for (const name of leavers) await own.call(`DELETE /member/opt-in?name=${name}`);
    const shown = JSON.stringify(await views());
    const isNamed = ({ author }) => optedIn.includes(author) && !leavers.includes(author);
    for (const { author, id } of (await own.posts()).filter((post) => !isNamed(post))) {
      expect(shown).not.toContain(`"${author}"`);
      expect(shown).not.toContain(`"id":"${id}"`);
    }
    expect((await own.get(`/member?name=${leavers[0]}`)).guess).toBeNull();
    expect(await own.get(`/recommendations?name=${leavers[0]}`)).toEqual(
      await own.get('/recommendations?name=nobody'),
    );
  });

  test('a link needs consent, gives scores, and ends with consent, withdrawal or erasure', async () => {
    const people = [];
    for (const _ of [1, 2, 3, 4]) people.push(await server.join({ study: 'scored' }));
    const consent = ({ token }, ...kinds) => server.call('PUT /api/me/consent', token, { version: 1, kinds });
    const link = async (index) =>
      (await own.call(`PUT /member/link?name=${optedIn[index]}`, { participant: people[index].id })).status;
    await consent(people[0], 'reports');
    expect(await link(0)).toBe(409);
    await consent(people[0], 'reports', 'forum');
    for (const index of people.keys()) expect(await link(index)).toBe(204);

    await consent(people[1], 'reports');
    await consent(people[1], 'reports', 'forum');
    await server.call('POST /api/me/withdraw', people[2].token);
    await server.call('DELETE /api/me', people[3].token);
    const created_at = hoursAgo(0);
    for (const index of people.keys())
      await own.send(
        'post_created',
        discoursePost(10 + index, '=I gave in', { username: optedIn[index], user_id: 1 + index, created_at }),
      );
    const folder = await server.exported('scored');
    expect(tableIn(folder, 'authors.csv').filter(({ participant }) => participant)).toMatchObject([
      { author: optedIn[0], participant: people[0].id },
    ]);
    expect(tableIn(folder, 'posts.csv').find(({ id }) => id === '10').text).toBe("'=I gave in");
    await server.tick();
    const { quit } = (await predict(forum.model, folder)).rows.find(({ id }) => id === '10');
    expect(await db.selectFrom('scores').selectAll().execute()).toMatchObject([
      {
        participant: people[0].id,
        source: 'posts',
        time: Date.parse(created_at),
        value: expect.closeTo(1 - quit, 9),
      },
    ]);
    expect(await db.selectFrom('forum_links').select('participant').execute()).toEqual([
      { participant: people[0].id },
    ]);
  });

  test('an erased member leaves no name on disk, and a retry does not bring their post back', async () => {
    const post = discoursePost(20, 'Forget me', { username: 'wants-out' });
    await own.send('post_created', post);
    await own.call('PUT /member/opt-in?name=wants-out', { how: 'wants-out said so' });
    const before = await own.texts();
    // More than one commit erases.
    const more = Array.from({ length: 600 }, (_, index) => ({
      ...{ id: `more${index}`, thread: 'more', parent: null, author: 'wants-out' },
      ...{ time: index, title: '', text: 'Forget me too' },
    }));
    const take = () => forForums(db, (within) => receive(within, own.study, more));
    expect(new Set(await take())).toEqual(new Set(['added']));
    expect((await own.call('DELETE /member?name=wants-out')).status).toBe(204);
    await own.send('post_recovered', post);
    expect(new Set(await take())).toEqual(new Set(['kept out']));
    await server.tick();
    expect(await own.texts()).toEqual({ ...before, 20: undefined });
    if (hasFile) expect(onDisk()).not.toMatch(/wants-out|Forget me/);
  });
});
