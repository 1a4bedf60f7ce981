// One suite for both stores. On PostgreSQL, two servers with a data folder each race one another.
import { randomUUID } from 'node:crypto';
import { openAsBlob, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import sharp from 'sharp';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { HOUR } from '../src/core/time.ts';
import { exportStudy, invite, passwordLink, serve } from '../src/server/index.node.ts';
import { saveProtocol } from '../src/store/amending.node.ts';
import { readBlob } from '../src/store/blobs.node.ts';
import { contains } from '../src/store/dialects.ts';
import { finishErasures } from '../src/store/leaving.node.ts';
import { forForums, forPeople } from '../src/store/locking.ts';
import { inSnapshot, openStore, withStore } from '../src/store/store.node.ts';
import { protocolOf } from '../src/store/studies.ts';
import { newCode, newToken } from '../src/trial/codes.ts';
import { armAt } from '../src/trial/support/arms.ts';
import { answersTo, SMOKE, SURROUNDINGS } from './support/answers.mjs';
import { startUnlit } from './support/cli.ts';
import { folderWith, read } from './support/files.ts';
import { gateTo } from './support/gate.ts';
import { mockPushService } from './support/push.mjs';
import { startStudy } from './support/server.ts';
import {
  BACKENDS,
  freshBucket,
  freshDatabase,
  hasServices,
  onPostgres,
  startPostgres,
} from './support/services.ts';

const START = Date.UTC(2025, 9, 23, 20);
const allowing = (text) =>
  text
    .replace('upload_photos: false', 'upload_photos: true')
    .replace('  kinds:', '  kinds:\n    photos: The photos.');
const PHOTOS = { template: 'photos', change: allowing };
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const newFolder = () => join(folderWith(), 'data');

let now, server, servers, store;

async function begin(backend, { pushOrigins = [], ...options } = {}) {
  now = START;
  const common = { now: () => now, pushOrigins };
  server = await startStudy({ backend, ...common, ...options });
  server.clock.now = common.now;
  const onLog = (entry) => server.logs.push(entry);
  const elsewhere = {
    ...server.location,
    ...(server.location.objects !== 'folder' && { data: newFolder() }),
  };
  servers = [
    server,
    backend === 'postgres' ? await serve({ ...elsewhere, ...common, port: 0, onLog }) : server,
  ];
  store = await openStore(server.data);
  await tick();
}

afterEach(async () => {
  await Promise.all([...(servers ?? []).map((own) => own.close()), store?.db.destroy()]);
  [servers, store] = [];
});

const tick = () => Promise.all(servers.map((own) => own.tick()));
const rowsOf = (table) => store.db.selectFrom(table).selectAll().execute();
const errors = () => server.logs.filter(({ event }) => event === 'error');

/** The servers take turns by `index`. */
function call(index, route, token, body, headers) {
  const [method, path] = route.split(' ');
  return fetch(servers[index % 2].url + path, {
    method,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    body: JSON.stringify(body),
  });
}
const stamped = (record) => ({ id: randomUUID(), time: now, ...record });
const upload = (index, { token }, ...records) =>
  call(index, 'POST /api/me/records', token, { sent: now, records });
const statuses = (responses) => responses.map(({ status }) => status).sort();

async function keysUnder(prefix) {
  const keys = [];
  for await (const { key } of store.blobs.list(prefix)) keys.push(key);
  return keys.sort();
}

async function photoRecord(background = 'teal') {
  const jpeg = await sharp({ create: { width: 40, height: 20, channels: 3, background } })
    .jpeg()
    .toBuffer();
  return stamped(answersTo('surroundings', SURROUNDINGS, { photo: { jpeg: jpeg.toString('base64') } }));
}

async function joinMany(count) {
  const people = [];
  while (people.length < count) people.push(await server.join());
  return people;
}

for (const backend of BACKENDS)
  describe.skipIf(backend === 'postgres' && !hasServices)(backend, () => {
    async function openEmpty() {
      const data = newFolder();
      if (backend === 'postgres') await onPostgres(data);
      store = await openStore(data, { create: true });
      return store;
    }

    test('files are kept by key, and removed by key or by whole parts of it', async () => {
      const { blobs } = await openEmpty();
      const odd = 'photos/p1/a b+c&d=é%20<x>?.jpg';
      await blobs.put(odd, Uint8Array.of(0, 255, 7));
      await blobs.put('photos/p1/empty', new Uint8Array());
      await blobs.put('photos/p10/big', await openAsBlob(join(folderWith({ big: 'x'.repeat(3e6) }), 'big')));
      expect([...(await readBlob(blobs, odd))]).toEqual([0, 255, 7]);
      expect(await readBlob(blobs, 'photos/p1/empty')).toHaveLength(0);
      expect(await readBlob(blobs, 'photos/p10/big')).toHaveLength(3e6);
      expect(await blobs.get('photos/p1/none')).toBeUndefined();
      expect(await keysUnder('photos/p1/')).toEqual([odd, 'photos/p1/empty']);
      await blobs.remove(odd);
      expect(await keysUnder('photos/')).toEqual(['photos/p1/empty', 'photos/p10/big']);
      for (const _ of [1, 2]) await blobs.remove('photos/p1/');
      expect(await keysUnder('photos/')).toEqual(['photos/p10/big']);
      for (const key of ['photos/../unlit.db', '/photos', ''])
        await expect(blobs.remove(key)).rejects.toThrow('bad name');
    });

    test('text, numbers and their order are the same on both', async () => {
      const { db } = await openEmpty();
      const ids = ['b', 'É', 'B', 'a-b', 'ab', 'a\0b', 'x\ud800', '😀', '50%'];
      await db
        .insertInto('studies')
        .values(ids.map((id) => ({ id, version: 2 ** 40, erased: 1 })))
        .execute();
      const studies = db.selectFrom('studies');
      const idsOf = async (query) => (await query.select('id').orderBy('id').execute()).map(({ id }) => id);
      expect(await idsOf(studies)).toEqual(['50%', 'B', 'a-b', 'ab', 'a\ufffdb', 'b', 'x\ufffd', 'É', '😀']);
      expect(await idsOf(studies.where(contains('id', 'É')))).toEqual(['É']);
      expect(await idsOf(studies.where(contains('id', '%')))).toEqual(['50%']);
      expect(await idsOf(studies.where(contains('id', 'AB')))).toEqual(['ab']);
      const { rows } =
        await sql`select count(*) as count, sum(version) as sum, avg(erased) as mean, count(*) > 1 as truth,
        cast(${0.1 + 0.2} as double precision) as exact, cast(${Number.NaN} as double precision) as gap from studies`.execute(
          db,
        );
      expect(rows).toEqual([{ count: 9, sum: 9 * 2 ** 40, mean: 1, truth: 1, exact: 0.1 + 0.2, gap: null }]);
    });

    test('a snapshot stays as it was, holds up no writer, and cannot write', async () => {
      await openEmpty();
      const add = (db, id) => db.insertInto('studies').values({ id, version: 1, erased: 0 }).execute();
      const seen = await inSnapshot(store, async ({ db }) => {
        await db.selectFrom('studies').selectAll().execute();
        await store.db.transaction().execute((own) => add(own, 'later'));
        return db.selectFrom('studies').selectAll().execute();
      });
      expect(seen).toEqual([]);
      await expect(inSnapshot(store, ({ db }) => add(db, 'no'))).rejects.toThrow(/read.?only/);
      expect(await rowsOf('studies')).toHaveLength(1);
    });

    test('racing requests store a record once, lose no setting, and spend an invitation once', async () => {
      await begin(backend);
      const person = await server.join();
      const record = stamped(SMOKE);
      expect(statuses(await times(8, (index) => upload(index, person, record)))).toEqual(Array(8).fill(200));
      expect((await person.refresh()).events).toHaveLength(1);

      const changes = [
        { wakes: '06:00' },
        { sleeps: '22:00' },
        { timezone: 'Asia/Tokyo' },
        { prompts: false },
      ];
      await times(4, (index) =>
        upload(index, person, stamped({ kind: 'settings', changes: changes[index] })),
      );
      expect((await person.refresh()).settings).toMatchObject(Object.assign({}, ...changes));

      const invitation = await server.invite();
      const joins = await times(8, (index) =>
        call(index, 'POST /api/join', '', {
          ...person.request,
          invitation,
          deviceToken: newToken(),
          recoveryCode: newCode(),
        }),
      );
      expect(statuses(joins)).toEqual([200, ...Array(7).fill(409)]);
      expect(await rowsOf('participants')).toHaveLength(2);

      await times(6, (index) => call(index, 'POST /api/me/withdraw', person.token));
      expect((await rowsOf('audit')).filter(({ action }) => action === 'withdraw')).toHaveLength(1);
      expect(errors()).toEqual([]);
    });

    test('amendments and forum changes at one moment each see the one before', async () => {
      await begin(backend);
      const { protocol } = await protocolOf(store.db, server.study);
      const saved = await times(5, (index) =>
        store.db
          .transaction()
          .execute((db) => saveProtocol(db, { ...protocol, title: `Title ${index}` }, { actor: 'Ada', now })),
      );
      expect(saved.map(({ version }) => version).sort()).toEqual([2, 3, 4, 5, 6]);
      await times(5, () =>
        forForums(store.db, async (db) => {
          const { erased } = await db.selectFrom('studies').select('erased').executeTakeFirst();
          await db
            .updateTable('studies')
            .set({ erased: erased + 1 })
            .execute();
        }),
      );
      expect(await rowsOf('studies')).toMatchObject([{ erased: 5 }]);
    });

    test('rounds that race decide each point once, give out arms in order, and push each prompt once', async () => {
      const service = await mockPushService(() => now);
      onTestFinished(() => service.close());
      const change = (text) =>
        text
          .replace('baseline_days: 7', 'baseline_days: 1')
          .replace('alerts_per_day: 3', 'threshold: 0')
          .replace('control_arm: false', 'control_arm: true');
      await begin(backend, { template: 'trial', change, pushOrigins: [service.origin] });
      const people = await joinMany(8);
      for (const { id, token } of people)
        await server.call('PUT /api/me/push', token, service.subscriptionOf(id));
      for (let hour = 1; hour <= 18; hour++) {
        now = START + hour * HOUR;
        await Promise.all([tick(), ...people.map((person, index) => upload(index, person, stamped(SMOKE)))]);
      }
      expect(errors()).toEqual([]);
      expect(await rowsOf('decisions')).toHaveLength(8 * 18);
      const [{ seed, allocated }] = await rowsOf('trials');
      expect(allocated).toBe(8);
      expect((await rowsOf('participants')).map(({ arm }) => arm).sort()).toEqual(
        people.map((_, index) => armAt(seed, index)).sort(),
      );
      const pushed = (await rowsOf('prompts')).filter(({ delivery }) => delivery === 'pushed');
      expect(pushed.length).toBeGreaterThan(8);
      expect(service.got.map(({ to, payload }) => `${to} ${payload.prompt}`).sort()).toEqual(
        pushed.map(({ participant, id }) => `${participant} ${id}`).sort(),
      );
    });

    test('a photo is kept only with its record, and no erasure leaves one', async () => {
      await begin(backend, PHOTOS);
      const [person, leaver] = await joinMany(2);
      const record = await photoRecord();
      const key = `photos/${person.id}/${record.id}.jpg`;
      await upload(0, person, record, { ...(await photoRecord()), time: now + HOUR });
      const jpeg = await readBlob(store.blobs, key);
      await upload(1, person, { ...(await photoRecord('red')), id: record.id });
      expect(await readBlob(store.blobs, key)).toEqual(jpeg);

      await upload(0, leaver, await photoRecord());
      const late = await times(6, () => photoRecord());
      await Promise.all([
        ...late.map((own, index) => upload(index, leaver, own)),
        call(1, 'DELETE /api/me', leaver.token),
      ]);
      expect(await keysUnder('photos/')).toEqual([key]);
      expect(errors()).toEqual([]);

      // As a crash after an erasure's commit would leave it.
      await store.db
        .insertInto('server_state')
        .values({ name: `photos of ${person.id}`, value: 'true' })
        .execute();
      await finishErasures(store);
      expect(await keysUnder('photos/')).toEqual([]);
    });
  });

describe.skipIf(!hasServices)('many machines', () => {
  test('the same records export as the same files from either database', async () => {
    const channels = { acc_z: [9.5, null, 1 / 3] };
    const records = [
      ...Array(5).fill(SMOKE),
      { kind: 'settings', changes: { sleeps: '22:00' } },
      { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets: [0, 5, 9], channels },
      ...['b\0', 'B', 'a\ud800'].map((id) => ({ id })),
    ].map((record) => ({ id: randomUUID(), time: START + 0.5 * HOUR, ...record }));
    const exports = [];
    for (const backend of BACKENDS) {
      await begin(backend);
      const person = await server.join();
      now += HOUR;
      await upload(0, person, ...records);
      const out = await server.exported();
      const files = ['events.csv', 'sensors.csv', 'participants.csv', 'log/rejections.csv'];
      exports.push(files.map((name) => read(out, name).replaceAll(person.id, 'p')));
      await Promise.all([...servers.map((own) => own.close()), store.db.destroy()]);
    }
    expect(exports[1]).toEqual(exports[0]);
    expect(exports[0].map((text) => text.trim().split('\n').length - 1)).toEqual([5, 3, 1, 3]);
  });

  test('processes that start together migrate once', async () => {
    const location = await onPostgres(newFolder());
    const stores = await times(4, () => openStore(location, { create: true }));
    const formats = await Promise.all(
      stores.map(({ db }) => db.selectFrom('migrations').selectAll().execute()),
    );
    await Promise.all(stores.map(({ db }) => db.destroy()));
    const expected = await withStore(
      newFolder(),
      ({ db }) => db.selectFrom('migrations').selectAll().execute(),
      true,
    );
    expect(formats).toEqual(Array(4).fill(expected));
  });

  test.each(['bucket', 'folder'])(
    'with a %s, a session works on every server, and not for a mere reader of the database',
    async (kind) => {
      await begin('postgres', { services: kind === 'folder' ? { objects: kind } : {} });
      await server.staff('Ada', 'admin');
      const secret = (await passwordLink('Ada', { data: server.data })).split('/').at(-1);
      const { headers } = await call(0, 'PUT /api/staff/link', '', {
        secret,
        password: 'correct horse battery',
      });
      const cookie = headers.getSetCookie()[0].split(';')[0];
      expect((await call(1, 'GET /api/studies', '', undefined, { cookie })).status).toBe(200);
      const objects = server.location.objects.replace(/:\w+@/, ':other@');
      const copy = await serve({ ...server.location, objects, data: newFolder(), port: 0, onLog() {} });
      const { status } = await fetch(`${copy.url}/api/studies`, { headers: { cookie } }).finally(copy.close);
      expect(status).toBe(401);
    },
  );

  test('a model reaches a server on another machine, where one held person delays no other', async () => {
    await begin('postgres', PHOTOS);
    const [held, other] = await joinMany(2);
    const { id } = other.state.models.backbone;
    const cards = await times(4, () =>
      call(1, `GET /api/me/models/${id}/model.json`, other.token).then((own) => own.text()),
    );
    expect(cards).toEqual(Array(4).fill(read(server.data, 'models', id, 'model.json')));

    let waiting;
    await forPeople(store.db, [held.id], async () => {
      waiting = upload(0, held, stamped(SMOKE));
      expect((await upload(0, other, stamped(SMOKE))).status).toBe(200);
      const blocked = sql`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      await vi.waitUntil(async () => (await blocked.execute(store.db)).rows.length > 0, 30_000);
    });
    expect((await waiting).status).toBe(200);
  });

  test('while the bucket is away, only what needs it fails, and it works again with no restart', async () => {
    const gate = await gateTo(await freshBucket());
    onTestFinished(gate.close);
    await begin('postgres', { ...PHOTOS, services: { objects: gate.address } });
    const [person, record] = [await server.join(), await photoRecord()];
    gate.set('stuck');
    const [stuck] = [upload(0, person, record), await gate.nextCaller()];
    expect((await upload(0, person, stamped(SMOKE))).status).toBe(200);
    gate.set('shut');
    expect(statuses([await stuck, await call(1, 'DELETE /api/me', person.token)])).toEqual([503, 503]);
    expect(await rowsOf('photos')).toEqual([]);
    expect(JSON.stringify(server.logs)).not.toContain(new URL(gate.address).password);
    gate.set('open');
    expect(await (await upload(0, person, record)).json()).toEqual({ accepted: [record.id], rejected: [] });
    const out = folderWith();
    await exportStudy({ ...server.location, data: newFolder(), out });
    expect(readdirSync(join(out, 'photos'), { recursive: true }).join()).toContain(record.id);
  });

  test('a crash of PostgreSQL gives 503, and the servers go on when it is back', async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.close);
    await begin('postgres', { services: { database: await postgres.freshDatabase(), objects: 'folder' } });
    const [person, record] = [await server.join(), stamped(SMOKE)];
    await expect(forPeople(store.db, [person.id], () => postgres.stop())).rejects.toThrow();
    expect(statuses(await times(2, (index) => upload(index, person, record)))).toEqual([503, 503]);
    await tick();
    await postgres.start();
    expect(statuses(await times(2, (index) => upload(index, person, record)))).toEqual([200, 200]);
    expect((await person.refresh()).events).toHaveLength(1);
  });

  test('a command finds the store through the environment, and no mistake shows a password or starts a second store', async () => {
    await begin('postgres');
    const { database, objects } = server.location;
    const data = newFolder();
    const { stdout } = await startUnlit(['invite', '--data', data], {
      UNLIT_DATABASE: database,
      UNLIT_OBJECTS: objects,
    }).done;
    expect(stdout).toContain('#join=');
    await expect(serve({ data, port: 0 })).rejects.toThrow('data is in PostgreSQL');
    const laptop = newFolder();
    await withStore(laptop, async () => undefined, true);
    const wrong = database.replace(/:\w+@/, ':hunter2@');
    for (const [options, problem] of [
      [{ database }, 'need a place that every machine shares'],
      [{ database, objects, data: laptop }, 'holds a SQLite database'],
      [{ database: await freshDatabase(), objects }, 'no server’s data'],
      [{ database: wrong, objects }, 'password authentication failed'],
      [{ database: wrong.replace('hunter2', 'hunter2#/'), objects }, 'database’s address cannot be read'],
      [{ database, objects: 's3://key:hunter2@bucket' }, 'bucket’s address cannot be read'],
    ]) {
      const { message } = await invite({ data, ...options }).catch((error) => error);
      expect(message).toContain(problem);
      expect(message).not.toContain('hunter2');
    }
    const refused = withStore(
      { data, database, objects: objects.replace(/:\w+@/, ':hunter2@') },
      ({ blobs }) => blobs.get('models/x'),
    );
    await expect(refused).rejects.toThrow('403 SignatureDoesNotMatch');
  });
});
