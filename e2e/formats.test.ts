// Every later version must open the stored fixtures, so one is never remade once its format is released.
// UNLIT_WRITE_FIXTURES=1 makes those of today's formats that are missing.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import Papa from 'papaparse';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { check, predict } from '../src/api/index.node.ts';
import { HOUR } from '../src/core/time.ts';
import { backup, exportStudy, restore, serve, setBackupKey } from '../src/server/index.node.ts';
import { DATABASE_FORMAT } from '../src/store/migrate.ts';
import { withStore } from '../src/store/store.node.ts';
import { CHROMIUM } from './support/browser.ts';
import { copyOf, folderWith, ROOT, read } from './support/files.ts';
import { everythingIn, filesUnder, installation } from './support/installation.ts';
import { eventually, phoneFor, reachPrompt, START, studyFor } from './support/phone.ts';
import { BACKENDS, hasServices, onPostgres } from './support/services.ts';

const FIXTURES = join(ROOT, 'e2e/fixtures');
const isWriting = Boolean(process.env.UNLIT_WRITE_FIXTURES);
const stored = (kind) =>
  readdirSync(FIXTURES)
    .filter((name) => name.startsWith(`${kind}-format-`))
    .map((name) => join(FIXTURES, name));
const newPath = () => join(folderWith(), 'data');
const bytesUnder = (folder) => filesUnder(folder).map((file) => [file, readFileSync(file, 'latin1')]);

function dataFolderOf(fixture) {
  const data = folderWith({ 'unlit.db': gunzipSync(readFileSync(join(fixture, 'unlit.db.gz'))) });
  if (existsSync(join(fixture, 'files'))) cpSync(join(fixture, 'files'), data, { recursive: true });
  return data;
}

/** Later versions may add columns and files. */
async function expectExport(data, fixture, study) {
  const out = folderWith();
  await exportStudy({ data, study, out });
  const rowsOf = (folder, name) =>
    name.endsWith('.csv') ? Papa.parse(read(folder, name), { header: true }).data : read(folder, name);
  const expected = join(fixture, 'expected');
  for (const name of readdirSync(expected))
    expect({ [name]: rowsOf(out, name) }).toMatchObject({ [name]: rowsOf(expected, name) });
}

async function writeDatabaseFixture(fixture) {
  const { server, people } = await installation({ withPhotos: false });
  const { data, clock } = server;
  await server.call('DELETE /api/me', people[0].token);
  await server.close();
  mkdirSync(join(fixture, 'expected'), { recursive: true });
  await setBackupKey({ data, out: join(fixture, 'key.txt') });
  await backup({ data, out: join(fixture, 'backup.age'), now: clock.now });
  const [out, copy] = [await server.exported(), join(folderWith(), 'unlit.db')];
  for (const table of ['participants', 'events', 'surveys', 'decisions', 'posts'])
    cpSync(join(out, `${table}.csv`), join(fixture, 'expected', `${table}.csv`));
  await withStore(data, ({ db }) => sql`vacuum into ${copy}`.execute(db));
  writeFileSync(join(fixture, 'unlit.db.gz'), gzipSync(readFileSync(copy), { level: 9 }));
  cpSync(join(data, 'models'), join(fixture, 'files/models'), { recursive: true });
  writeFileSync(join(fixture, 'phone.json'), JSON.stringify({ token: people[1].token, now: clock.now() }));
}

describe('databases and backups', () => {
  const today = join(FIXTURES, `database-format-${DATABASE_FORMAT}`);
  beforeAll(() => isWriting && !existsSync(today) && writeDatabaseFixture(today));

  test('today’s format has a fixture', () => {
    expect(existsSync(today), 'Run UNLIT_WRITE_FIXTURES=1 npm test -- e2e/formats.test.ts').toBe(true);
  });

  test('each stored database gives its export, and its trial goes on', async () => {
    for (const fixture of stored('database')) {
      const data = dataFolderOf(fixture);
      await expectExport(data, fixture);
      if (!existsSync(join(fixture, 'phone.json'))) continue;
      const { token, now } = JSON.parse(read(fixture, 'phone.json'));
      const { decisions } = await everythingIn(data);
      const errors = [];
      const onLog = (entry) => entry.event === 'error' && errors.push(entry);
      const server = await serve({ data, port: 0, now: () => Math.ceil(now / HOUR) * HOUR, onLog });
      onTestFinished(server.close);
      await server.tick();
      const headers = { authorization: `Bearer ${token}` };
      expect((await fetch(`${server.url}/api/me`, { headers })).status).toBe(200);
      expect((await everythingIn(data)).decisions).toHaveLength(decisions.length + 2);
      expect(errors).toEqual([]);
    }
  });

  test.for(BACKENDS)('each stored backup is migrated into %s', async (backend, { skip }) => {
    skip(backend === 'postgres' && !hasServices);
    for (const fixture of stored('database')) {
      const data = newPath();
      if (backend === 'postgres') await onPostgres(data);
      await restore(join(fixture, 'backup.age'), { data, key: join(fixture, 'key.txt') });
      await expectExport(data, fixture);
    }
  });

  test('a newer database is left as it is, even by a restore', async () => {
    const data = dataFolderOf(today);
    await withStore(data, async ({ db }) => {
      await sql`insert into migrations values (999)`.execute(db);
      await sql`pragma wal_checkpoint(truncate)`.execute(db);
    });
    const held = readFileSync(join(data, 'unlit.db'));
    for (const attempt of [
      () => serve({ data, port: 0 }),
      () => backup({ data, out: folderWith() }),
      () => restore(join(today, 'backup.age'), { data, key: join(today, 'key.txt'), replace: true }),
    ])
      await expect(attempt()).rejects.toThrow(
        `format ${DATABASE_FORMAT + 1}, and this Unlit reads up to ${DATABASE_FORMAT}. Upgrade Unlit.`,
      );
    expect(readFileSync(join(data, 'unlit.db')).equals(held)).toBe(true);
    expect(readFileSync(join(data, 'unlit.db-wal'))).toHaveLength(0);
  });
});

describe('model and study folders', () => {
  const study = join(FIXTURES, 'risk-format-1/input');
  const raised = (text) => text.replace(/(format"?: ?)1/, '$12');

  test.each(['sensors', 'photos', 'posts', 'risk'])('a newer %s model is refused and left', async (kind) => {
    const model = copyOf(join(FIXTURES, `${kind}-format-1`), { 'model.json': raised });
    const held = bytesUnder(model);
    await expect(predict(model, study)).rejects.toThrow(/model has format 2.*Upgrade Unlit/);
    expect(bytesUnder(model)).toEqual(held);
  });

  test('the stored study folder opens, and a newer one is refused and left', async () => {
    expect((await check(study)).people).toBe(read(study, 'participants.csv').trim().split('\n').length - 1);
    const newer = copyOf(study, { 'study.yaml': (text) => `format: 2\n${text}` });
    const held = bytesUnder(newer);
    await expect(check(newer)).rejects.toThrow(/study has format 2.*Upgrade Unlit/);
    expect(bytesUnder(newer)).toEqual(held);
  });
});

/** Runs in the page. */
async function dumpStorage() {
  const done = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await done(indexedDB.open('unlit'));
  const stores = {};
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((own) => [
      own,
      store.index(own).keyPath,
      { unique: store.index(own).unique },
    ]);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    stores[name] = {
      options: { keyPath: store.keyPath, autoIncrement: store.autoIncrement },
      indexes,
      keys,
      values,
    };
  }
  database.close();
  return { version: database.version, stores };
}

/** Runs in the page. */
function loadStorage({ version, stores }) {
  const opening = indexedDB.open('unlit', version);
  opening.onupgradeneeded = () => {
    for (const [name, { options, indexes, keys, values }] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(name, options);
      for (const index of indexes) store.createIndex(...index);
      for (const [at, value] of values.entries()) store.add(value, options.keyPath ? undefined : keys[at]);
    }
  };
  return new Promise((resolve) => opening.addEventListener('success', () => resolve(opening.result.close())));
}

describe.skipIf(!CHROMIUM)('the phone’s outbox', () => {
  test.runIf(isWriting)('is stored', async () => {
    const study = await studyFor();
    const [person, phone] = [await study.join(), await phoneFor(study)];
    await reachPrompt(study, person);
    const app = await phone.signIn(person, ({ page }) => page.clock.setSystemTime(study.clock.now()));
    phone.network.online = false;
    await app.tap('Answer now', 'Yes', 'Finish', 'Log a cigarette');
    await app.setting('Prompts');
    await app.tap('Stop prompts', 'Today');
    await app.see('3 records safe on this phone');
    const storage = await app.page.evaluate(dumpStorage);
    const file = join(FIXTURES, `outbox-format-${storage.version}.json`);
    if (!existsSync(file)) writeFileSync(file, `${JSON.stringify(storage)}\n`);
  });

  /** The app on a phone that holds this, an hour after its last record. */
  async function phoneWith(storage) {
    const study = await studyFor();
    const [{ deviceToken }] = storage.stores.account.values;
    await study.join({ deviceToken });
    const phone = await phoneFor(study);
    const records = storage.stores.outbox.values.map(({ record }) => record);
    study.clock.set(Math.max(START, ...records.map(({ time }) => time)) + HOUR);
    const app = await phone.open('', async ({ page }) => {
      await page.clock.setSystemTime(study.clock.now());
      await page.goto(`${phone.network.url}/api/health`);
      await page.evaluate(loadStorage, storage);
    });
    return { study, app, records };
  }

  test('of each stored format is sent whole', async () => {
    expect(stored('outbox')).not.toEqual([]);
    for (const fixture of stored('outbox')) {
      const { study, app, records } = await phoneWith(JSON.parse(read(fixture)));
      await app.see('Log a cigarette');
      await eventually(async () => (await everythingIn(study.data)).records.map(({ id }) => id)).toEqual(
        expect.arrayContaining(records.map(({ id }) => id)),
      );
      await eventually(async () => (await app.page.evaluate(dumpStorage)).stores.outbox.values).toEqual([]);
    }
  });

  test('of a newer format is left as it is, and the app says why', async () => {
    const storage = { ...JSON.parse(read(stored('outbox')[0])), version: 999 };
    const { app } = await phoneWith(storage);
    await app.see('The app needs updating');
    expect(await app.page.evaluate(dumpStorage)).toEqual(storage);
  });
});
