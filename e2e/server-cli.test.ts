import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { check, evaluate } from '../src/api/index.node.ts';
import { Random } from '../src/core/random.ts';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { exportStudy } from '../src/server/index.node.ts';
import { newCode, newToken } from '../src/trial/codes.ts';
import { answersTo, SMOKE, SURROUNDINGS } from './support/answers.mjs';
import { startUnlit, unlit } from './support/cli.ts';
import { contentsOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { startStudy } from './support/server.ts';

async function serving(data) {
  const { child, done } = startUnlit(['serve', '--data', data, '--port', '0']);
  const [url] = /http:\S+/.exec((await once(child.stdout, 'data'))[0]);
  const post = async (path, body, token) =>
    (
      await fetch(url + path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { authorization: `Bearer ${token}` },
      })
    ).json();
  return { child, done, url, post };
}

test('from an empty folder to an export: what was acknowledged survives a kill, and Ctrl-C ends cleanly', async () => {
  const [data, out, qr] = ['data', 'out', 'qr'].map((name) => join(folderWith(), name));
  const first = await serving(data);
  const yaml = join(folderWith({ 'study.yaml': (await unlit('protocol', 'sensors')).stdout }), 'study.yaml');
  expect((await unlit('study', yaml, '--data', data)).stdout).toContain('version 1');
  const { stdout: link } = await unlit(
    'invite',
    '--data',
    data,
    '--url',
    'https://study.example.org/',
    '--qr',
    qr,
  );
  expect([link, ...readdirSync(qr)]).toEqual(
    [/^https:\/\/study.example.org\/app\/#join=\w{20}\n$/, /\.svg$/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  const deviceToken = newToken();
  await first.post('/api/join', {
    invitation: link.split('=')[1],
    deviceToken,
    recoveryCode: newCode(),
    eligibility: { adult: true, smokes_daily: true, will_quit: true },
    consent: { version: 1, kinds: ['reports'] },
    settings: { timezone: 'UTC', wakes: '07:00', sleeps: '23:00', quitDate: null },
  });
  const log = (server) =>
    server.post(
      '/api/me/records',
      { sent: Date.now(), records: [{ ...SMOKE, id: randomUUID(), time: Date.now() }] },
      deviceToken,
    );
  const before = await log(first);
  first.child.kill('SIGKILL');
  await first.done;

  const second = await serving(data);
  const after = await log(second);
  expect(await unlit('export', '--data', data, '--out', out)).toMatchObject({ code: 0 });
  expect(parseCsv(read(out, 'events.csv')).map(({ id }) => id)).toEqual([
    ...before.accepted,
    ...after.accepted,
  ]);
  expect((await check(out)).warnings).toEqual([]);
  expect((await unlit('export', '--data', data, '--out', out)).stderr).toContain('not empty');
  second.child.kill('SIGINT');
  const { code, stderr } = await second.done;
  expect([
    code,
    stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).event),
  ]).toEqual([0, ['started', 'request', 'stopped']]);
});

test('evaluate reads an export unchanged, and finds what was planted in photo features and in motion', async () => {
  const server = await startStudy({
    template: 'photos',
    change: (text) => text.replace('  kinds:', '  kinds:\n    motion: Movement.'),
  });
  const random = new Random(1);
  const start = Date.UTC(2025, 5, 2, 8);
  for (let index = 0; index < 6; index++) {
    server.clock.set(start);
    const person = await server.join();
    const { hash } = (
      await server.call(`GET /api/me/models/${person.state.models.backbone.id}/model.json`, person.token)
    ).body;
    server.clock.set(start + 2 * DAY);
    const records = Array.from({ length: 40 }, (_, hour) => {
      const [time, smoking] = [start + hour * HOUR, random.chance(0.4)];
      const features = {
        backbone: hash,
        values: Array.from({ length: 64 }, (_, i) => random.normal(smoking && i < 16 ? 2 : 0)),
      };
      const offsets = Array.from({ length: 25 }, (_, step) => step * 12_000);
      const channels = Object.fromEntries(
        ['acc_x', 'acc_y', 'acc_z'].map((name) => [
          name,
          offsets.map(() => random.normal(0, smoking ? 3 : 0.3)),
        ]),
      );
      return [
        { kind: 'motion', time, trigger: 'continuous', source: 'devicemotion', offsets, channels },
        ...(smoking ? [{ ...SMOKE, time: time + 8 * MINUTE }] : []),
        answersTo(
          'surroundings',
          { ...SURROUNDINGS, smoking_now: smoking, urge: 1 + random.below(5) },
          { time: time + 9 * MINUTE, photo: { features } },
        ),
      ];
    });
    expect((await person.send(...records.flat())).rejected).toEqual([]);
  }
  const out = await server.exported();
  const parquet = folderWith();
  await exportStudy({ data: server.data, out: parquet, format: 'parquet' });
  expect(
    (await evaluate('photos', out, { folds: 3, ablation: false, personalDays: 0, epochs: 10 })).auc,
  ).toBeGreaterThan(0.9);
  expect((await evaluate('sensors', parquet, { folds: 3, model: 'trees' })).auc).toBeGreaterThan(0.9);
  expect((await check(parquet)).participants).toEqual((await check(out)).participants);
  await server.close();
});

test('a database of format 1 still gives its export, and a newer one is refused', async () => {
  const stored = join(ROOT, 'e2e/fixtures/database-format-1');
  const [data, newer, out] = [folderWith(), folderWith(), folderWith()];
  writeFileSync(join(data, 'unlit.db'), gunzipSync(readFileSync(join(stored, 'unlit.db.gz'))));
  copyFileSync(join(data, 'unlit.db'), join(newer, 'unlit.db'));
  await exportStudy({ data, out });
  for (const [name, text] of Object.entries(contentsOf(join(stored, 'expected'))))
    expect(readFileSync(join(out, name), 'latin1')).toBe(text);
  new Database(join(newer, 'unlit.db')).exec(
    `insert into migrations values ${Array.from({ length: 99 }, (_, index) => `(${900 + index})`)}`,
  );
  await expect(exportStudy({ data: newer, out: folderWith() })).rejects.toThrow('Upgrade Unlit');
});

test.each([
  [['export', '--out', 'x'], 'no server’s data'],
  [['serve', '--port', '0'], 'holds other files'],
])('%j leaves a folder of other files alone', async (command, message) => {
  const data = folderWith({ 'thesis.txt': 'mine' });
  expect(await unlit(...command, '--data', data)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(data)).toEqual(['thesis.txt']);
});
