import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../src/core/time.ts';
import { backup, lockTrial, restore, serve, setBackupKey, verifyBackup } from '../src/server/index.node.ts';
import { writeBackup } from '../src/store/backup/writing.node.ts';
import { erase } from '../src/store/leaving.node.ts';
import { findPerson } from '../src/store/participants.ts';
import { inSnapshot, withStore } from '../src/store/store.node.ts';
import { tombstonesIn } from '../src/store/tombstones.node.ts';
import { SMOKE } from './support/answers.mjs';
import { unlit } from './support/cli.ts';
import { folderWith, read } from './support/files.ts';
import { discoursePost } from './support/forum.ts';
import { everythingIn, filesUnder, installation, sendPhoto } from './support/installation.ts';
import { mockPushService } from './support/push.mjs';
import { runningTrial } from './support/running-trial.ts';
import { BACKENDS, hasServices, onPostgres } from './support/services.ts';

const newPath = (name = 'data') => join(folderWith(), name);
const fileWith = (content) => join(folderWith({ file: content }), 'file');
const failureOf = (promise) => promise.then(() => 'it passed', String);
/** All but what a restore changes on purpose. */
const dataOf = ({ audit, server_state, staff_links, participants, ...rest }) => ({
  ...rest,
  participants: participants.map((own) => ({ ...own, planned: 0 })),
});
const key = newPath('key');

let site, now, first, plain, before, later, after, live, whileServing, coordinator, newcomer;

// One installation is backed up, lives on, is backed up again, and stops.
beforeAll(async () => {
  site = await installation();
  const { server, people, photographers, manage, forum } = site;
  const { data } = server;
  now = server.clock.now;
  coordinator = await server.staff('Cal', 'coordinator', 'trial');
  await setBackupKey({ data, out: key });
  await withStore(data, ({ db }) =>
    db
      .insertInto('chunks')
      .values(
        [0.1 + 0.2, 5e-324, -Infinity, ...Array(60).keys()].map((time, index) => ({
          ...{ participant: people[2].id, id: `É${index}`, time, received: 1e21, trigger: '', source: '[' },
          ...{ readings: 2 ** 53 - 1, data: Buffer.from([0, 255, 10, index]) },
        })),
      )
      .execute(),
  );
  await server.tick();
  first = await backup({ data, out: newPath('backups/'), now });
  plain = await backup({ data, out: newPath('plain'), unencrypted: true, now });
  before = await everythingIn(data);

  server.clock.advance(MINUTE);
  for (const { token } of [people[0], photographers[0]]) await server.call('DELETE /api/me', token);
  await server.call('POST /api/me/withdraw', people[1].token);
  await people[2].send(SMOKE, { kind: 'settings', changes: { prompts: false } });
  await manage(`POST /participants/${people[2].id}/recovery-code`);
  await sendPhoto(photographers[1], 'red');
  newcomer = await server.join({ study: 'photos' });
  await sendPhoto(newcomer, 'blue');
  await manage('DELETE /community/member?name=ann');
  await manage('DELETE /community/member/opt-in?name=cat');
  await forum(
    'post_destroyed',
    discoursePost(2, '', { username: 'bob', deleted_at: '2025-06-10T00:00:00Z' }),
  );
  await server.staff('Cal', 'none', 'trial');
  await lockTrial({ data, study: 'trial' });
  await server.tick();
  later = await backup({ data, out: newPath('later'), now });
  whileServing = await failureOf(restore(first.file, { data, key, replace: true }));
  await server.close();
  after = await everythingIn(data);
  live = () => {
    const copy = newPath();
    cpSync(data, copy, { recursive: true });
    return copy;
  };
});

function expectErased(all) {
  const { people, photographers } = site;
  const text = JSON.stringify(all);
  for (const gone of [people[0].id, photographers[0].id, '"ann"', 'Words of ann']) {
    expect(JSON.stringify(before)).toContain(gone);
    expect(text).not.toContain(gone);
  }
  expect(all.studies.map(({ erased }) => erased)).toEqual([1, 1]);
  expect(all.models.find(({ kind }) => kind === 'risk').erased_since).toBe(1);
  expect(all.participants).toHaveLength(3);
  expect(all.tombstones).toHaveLength(3);
}

describe('a backup', () => {
  test('is private, encrypted and alone in its folder, and restores every row and file', async () => {
    expect(first.file).toMatch(/backups\/unlit-20250610T\d{6}Z\.jsonl\.gz\.age$/);
    expect(readdirSync(join(first.file, '..'))).toHaveLength(1);
    expect([first.file, key].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
    expect(read(first.file)).toMatch(/^age-encryption\.org\/v1\n/);
    const { files, migrations, audit, ...tables } = before;
    const counts = Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.length]));
    expect(await verifyBackup(first.file, { key })).toMatchObject({
      rows: counts,
      files: Object.keys(files).length,
    });
    expect(counts.decisions).toBeGreaterThan(500);
    expect(Object.keys(files).filter((name) => name.startsWith('photos/'))).toHaveLength(2);

    const data = newPath();
    expect(await restore(first.file, { data, key, now })).toMatchObject({
      erasedAgain: 0,
      keptLaterChoices: false,
    });
    expect(dataOf(await everythingIn(data))).toEqual(dataOf(before));
    expect(JSON.stringify(before)).not.toContain(read(key).trim().split('\n').at(-1));
  });

  test.skipIf(spawnSync('age', ['--version']).error)(
    'opens with age itself, and takes its keys',
    async () => {
      const own = newPath('key');
      execFileSync('age-keygen', ['-o', own], { stdio: 'ignore' });
      const recipient = String(execFileSync('age-keygen', ['-y', own])).trim();
      const { file } = await backup({ data: live(), out: newPath('backup'), recipient });
      const text = String(gunzipSync(execFileSync('age', ['-d', '-i', own, file])));
      const [, rows, seal] = /"table":"studies".*\n((?:\[.*\n)+)(.*)/.exec(text);
      expect(JSON.parse(seal)).toEqual({ count: 2, sha256: createHash('sha256').update(rows).digest('hex') });
      expect((await verifyBackup(file, { key: own })).rows.studies).toBe(2);
    },
  );

  test('is one moment, and leaves out someone who is erased while it is written', async () => {
    const data = live();
    const { id } = site.photographers[1];
    rmSync(join(data, 'photos', newcomer.id), { recursive: true });
    const notes = [];
    const file = newPath('backup');
    await withStore(data, async (store) => {
      await inSnapshot(store, async (snapshot) => {
        const person = await findPerson(snapshot.db, id);
        await erase(store, person, 'participant', now());
        const plan = { id: 'x', created: now(), tombstones: () => tombstonesIn(store.db) };
        await writeBackup(snapshot, file, { ...plan, onNote: (note) => notes.push(note) });
      });
    });
    expect(notes).toEqual([expect.stringContaining('Left out 3 photos')]);
    const target = newPath();
    expect(await restore(file, { data: target })).toMatchObject({
      rows: { participants: 4 },
      erasedAgain: 1,
    });
    expect(JSON.stringify(await everythingIn(target))).not.toContain(id);
  });

  test('is never written in the clear by default, over a file, or in part', async () => {
    const [data, folder] = [live(), folderWith({ taken: 'mine' })];
    await expect(backup({ data, out: join(folder, 'taken') })).rejects.toThrow('This file exists');
    await expect(backup({ data, out: folder, recipient: 'age1oops' })).rejects.toThrow('not a public key');
    const stop = new AbortController();
    await expect(
      backup({ data, out: folder, signal: stop.signal, onProgress: () => stop.abort() }),
    ).rejects.toThrow('Interrupted');
    await withStore(data, ({ db }) => db.deleteFrom('server_state').execute());
    await expect(backup({ data, out: folder })).rejects.toThrow('unlit backup-key');
    await expect(setBackupKey({ data, out: join(folder, 'taken') })).rejects.toThrow('new file');
    expect([readdirSync(folder), read(folder, 'taken')]).toEqual([['taken'], 'mine']);
  });

  test('fails its check if any byte is changed or it is cut anywhere', async () => {
    const copy = newPath('backup');
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(first, plain),
        fc.nat(),
        fc.boolean(),
        async ({ file }, place, isCut) => {
          const bytes = readFileSync(file);
          // Nothing reads the time and the system in gzip's first ten bytes.
          const at = 10 + (place % (bytes.length - 20));
          bytes[at] ^= 0x55;
          writeFileSync(copy, isCut ? bytes.subarray(0, at) : bytes);
          await expect(verifyBackup(copy, { key })).rejects.toMatchObject({ code: 'bad-input' });
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe('a restore that is refused, or fails, loses nothing', () => {
  const edited = (change) => fileWith(gzipSync(change(String(gunzipSync(readFileSync(plain.file))))));

  test('a bad backup or key', async () => {
    const [data, other] = [live(), newPath('key')];
    await setBackupKey({ data: live(), out: other });
    const secret = read(key).trim().split('\n').at(-1);
    const mistyped = fileWith(secret.slice(0, -1) + (secret.endsWith('Q') ? 'P' : 'Q'));
    for (const [file, options, message] of [
      [first.file, { key, replace: false }, 'give --replace'],
      [first.file, {}, 'This backup is encrypted'],
      [first.file, { key: other }, 'This key does not open this backup'],
      [first.file, { key: secret }, 'A secret key was given as an option'],
      [first.file, { key: mistyped }, 'The key has a mistake'],
      [first.file, { key: plain.file }, 'no secret key in it'],
      [first.file, { key, erasures: folderWith() }, 'no tombstones'],
      [key, {}, 'not a backup'],
      [fileWith(''), {}, 'not a backup'],
      [folderWith(), {}, 'not a backup'],
      [newPath('none'), {}, 'cannot be opened'],
      [fileWith(readFileSync(first.file).subarray(0, -1)), { key }, 'damaged or cut off'],
      [edited((text) => text.replace('Words of cat', 'Words of dog')), {}, 'a count or a checksum is wrong'],
      [edited((text) => text.replace(/\{"file":.*\n(".*\n)+.*\n/, '')), {}, 'a table or a file is missing'],
      [edited((text) => text.replace(/\{"end".*\n/, '')), {}, 'it has no ending'],
      [edited((text) => text.replace('"file":"models/', '$&../')), {}, 'a line cannot be read'],
      [edited((text) => text.replace('"unlit_backup":1', '"unlit_backup":2')), {}, /format 2.*Upgrade Unlit/],
      [edited((text) => text.replace(/"database":\d+/, '"database":999')), {}, /format 999.*Upgrade Unlit/],
    ]) {
      const failure = await failureOf(restore(file, { data, replace: true, ...options }));
      expect(failure).toMatch(message);
      expect(failure).not.toContain(secret.slice(16, 40));
    }
    expect(await everythingIn(data)).toEqual(after);
    const notepad = fileWith(
      Buffer.from(`\ufeff${read(other)}${read(key)}`.replaceAll('\n', '\r\n'), 'utf16le'),
    );
    expect((await verifyBackup(first.file, { key: notepad })).created).toBe(first.created);
  });

  test('a running server', () => {
    expect(whileServing).toContain('Stop them all');
  });

  test.for(BACKENDS)('a failure at the last step, on %s', async (backend, { skip }) => {
    if (backend === 'postgres' && !hasServices) skip();
    const data = newPath();
    if (backend === 'postgres') await onPostgres(data);
    // The clock is read before the files are stored, and again after.
    const failing = () => {
      let calls = 0;
      return () => (calls++ === 0 ? now() : Buffer.alloc(-1));
    };
    await expect(restore(first.file, { data, key, now: failing() })).rejects.toThrow('replaced nothing');
    await restore(later.file, { data, key, now });
    const held = await everythingIn(data);
    await expect(restore(first.file, { data, key, replace: true, now: failing() })).rejects.toThrow(
      'replaced nothing',
    );
    expect(await everythingIn(data)).toEqual(held);
  });
});

describe('what happened since the backup', () => {
  test.for(BACKENDS)(
    'over the same installation on %s, data goes back but choices do not',
    async (backend, { skip }) => {
      if (backend === 'postgres' && !hasServices) skip();
      const { people } = site;
      const data = backend === 'sqlite' ? live() : (await onPostgres(newPath())).data;
      if (backend === 'postgres') await restore(later.file, { data, key, now });
      expect(await restore(first.file, { data, key, replace: true, now })).toMatchObject({
        erasedAgain: 3,
        keptLaterChoices: true,
      });
      const all = await everythingIn(data);
      expectErased(all);
      expect(JSON.stringify(all)).not.toContain(newcomer.id);
      expect(Object.keys(all.files)).toEqual(Object.keys(before.files).filter((name) => name in after.files));
      const count = ({ records }, kind) =>
        records.filter((own) => own.participant === people[2].id && own.kind === kind).length;
      expect([count(all, 'event'), count(all, 'settings')]).toEqual([
        count(after, 'event') - 1,
        count(before, 'settings') + 1,
      ]);
      const choices = ({ participants }) =>
        participants
          .filter(({ study }) => study === 'trial')
          .map(({ withdrawn, preferences, recovery_hash }) => [withdrawn, preferences, recovery_hash]);
      expect(choices(all)).toEqual(choices(after));
      expect(all.trials[0].locked).toBeGreaterThan(0);
      expect(all.posts.map(({ author }) => author).sort()).toEqual(['bob', 'cat']);
      expect(all.forum_members.map(({ opted_in }) => opted_in)).toEqual([null, null]);
      expect(all.audit.map(({ action }) => action)).toEqual(
        expect.arrayContaining(['withdraw', 'lock data']),
      );
      if (backend === 'sqlite')
        for (const file of filesUnder(data))
          expect(readFileSync(file, 'latin1'), file).not.toMatch(
            new RegExp(`${people[0].id}|Words of ann|Words of bob 1`),
          );

      const server = await serve({ data, port: 0, now, onLog: () => {} });
      onTestFinished(server.close);
      const statusOf = async (path, token) =>
        (await fetch(server.url + path, { headers: { authorization: `Bearer ${token}` } })).status;
      expect(await statusOf('/api/studies', coordinator)).toBe(401);
      expect(await statusOf('/api/me', people[2].token)).toBe(401);
      expect(await statusOf('/api/me', site.photographers[1].token)).toBe(200);
      await expect(restore(first.file, { data, key, replace: true })).rejects.toThrow('Stop them all');
    },
  );

  test('erasures outlast a damaged database, and a second restore', async () => {
    const data = live();
    for (const name of readdirSync(data).filter((own) => own.startsWith('unlit.db')))
      rmSync(join(data, name));
    writeFileSync(join(data, 'unlit.db'), 'x'.repeat(5000));
    await expect(restore(first.file, { data, key, replace: true })).rejects.toThrow('move unlit.db*');
    rmSync(join(data, 'unlit.db'));
    await expect(restore(first.file, { data, key })).rejects.toThrow('give --replace');
    for (const _ of [1, 2]) {
      await restore(first.file, { data, key, replace: true, now });
      expectErased(await everythingIn(data));
    }
  });

  test('on a new machine, a later backup or the tombstones tell of erasures', async () => {
    const tombstones = join(live(), 'tombstones');
    expect(filesUnder(tombstones).map((file) => statSync(file).size)).toEqual([0, 0, 0]);
    for (const erasures of [later.file, tombstones]) {
      const data = newPath();
      await restore(first.file, { data, key, erasures, now });
      expectErased(await everythingIn(data));
      expect(readdirSync(join(data, 'tombstones'))).toEqual(readdirSync(tombstones));
    }
  });

  test('a copy that is older than the backup gives none of its access back', async () => {
    const data = newPath();
    await restore(first.file, { data, key, now });
    expect(await restore(later.file, { data, key, replace: true, now })).toMatchObject({
      keptLaterChoices: false,
    });
    expect(dataOf(await everythingIn(data))).toEqual(dataOf(after));
  });

  test('no push goes out twice, and no point is decided twice', async () => {
    const { server, people } = await runningTrial({
      people: 1,
      change: (text) => text.replace(/probability: [\d.]+/, 'probability: 1'),
    });
    const { data, clock } = server;
    await server.close();
    const push = await mockPushService(clock.now);
    onTestFinished(push.close);
    const tickAt = async (instant) => {
      clock.set(instant);
      const own = await serve({ data, port: 0, now: clock.now, pushOrigins: [push.origin], onLog: () => {} });
      await own.tick().finally(own.close);
      return (await everythingIn(data)).decisions.find(({ due }) => due === instant);
    };
    const morning = Date.UTC(2025, 5, 11, 9);
    await tickAt(morning - 5 * HOUR);
    await withStore(data, ({ db }) =>
      db
        .updateTable('participants')
        .set({ push: JSON.stringify(push.subscription) })
        .where('id', '=', people[0].id)
        .execute(),
    );
    const { file } = await backup({ data, out: newPath('backup'), unencrypted: true, now: clock.now });
    expect(await tickAt(morning)).toMatchObject({ treated: 1, delivery: 'pushed' });
    const { prompts } = await everythingIn(data);
    const survey = prompts
      .filter(({ survey, due }) => survey === 'moment' && due > morning)
      .sort((a, b) => a.due - b.due)[0];
    await tickAt(survey.due);
    expect(push.got.map(({ payload }) => payload.prompt)).toContain(survey.id);

    for (const instant of [morning, survey.due]) {
      const sent = push.got.length;
      clock.set(instant + 1000);
      await restore(file, { data, replace: true, now: clock.now });
      await tickAt(instant + MINUTE);
      const lost = (await everythingIn(data)).decisions.filter(({ due }) => due >= morning && due <= instant);
      expect(new Set(lost.map(({ reason }) => reason))).toEqual(new Set(['missed']));
      expect(
        push.got.slice(sent).filter(({ payload }) => payload.prompt === survey.id || instant === morning),
      ).toEqual([]);
    }
    expect((await tickAt(Math.ceil(survey.due / HOUR + 1) * HOUR)).reason).not.toBe('missed');
  });
});

test.skipIf(!hasServices)('SQLite to PostgreSQL and back, from the command line', async () => {
  const [postgres, home, out] = [await onPostgres(newPath()), newPath(), newPath('backup')];
  await restore(later.file, { data: postgres.data, key, now });
  expect(dataOf(await everythingIn(postgres.data))).toEqual(dataOf(after));
  expect(existsSync(join(postgres.data, 'photos'))).toBe(false);
  const made = await unlit('backup', '--data', postgres.data, '--out', out);
  expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('4 people') });
  expect(await unlit('verify-backup', out, '--key', key)).toMatchObject({ code: 0 });
  const back = await unlit('restore', out, '--data', home, '--key', key);
  expect(back).toMatchObject({ code: 0, stdout: expect.stringContaining('On a new machine') });
  // By the real clock, every prompt is now stale.
  expect({ ...dataOf(await everythingIn(home)), prompts: [] }).toEqual({ ...dataOf(after), prompts: [] });
});
