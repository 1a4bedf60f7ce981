import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { check } from '../src/api/index.node.ts';
import { DAY, HOUR, MINUTE } from '../src/core/time.ts';
import { newCode, newToken } from '../src/trial/codes.ts';
import { answersTo, BASELINE, SMOKE, SURROUNDINGS } from './support/answers.mjs';
import { parseCsv, read } from './support/files.ts';
import { expectClose } from './support/numbers.ts';
import { startStudy } from './support/server.ts';

let server;
beforeAll(async () => {
  server = await startStudy();
  server.clock.set(Date.UTC(2025, 5, 2, 9));
});
afterAll(() => server.close());

async function rowsOf(person, file, of = server) {
  return parseCsv(read(await of.exported(), file)).filter(({ participant }) => participant === person.id);
}

describe('joining', () => {
  test('a repeated request, a second tab or lost storage enrols nobody twice', async () => {
    const person = await server.join();
    const { request } = person;
    expect((await server.call('POST /api/join', undefined, request)).body.participant).toBe(person.id);
    const stranger = { ...request, deviceToken: newToken(), recoveryCode: newCode() };
    expect(await server.call('POST /api/join', undefined, stranger)).toMatchObject({
      status: 409,
      body: { code: 'invitation-used' },
    });
    const typed = request.recoveryCode.toLowerCase().replaceAll('0', 'o').replace(/..../g, '$& ');
    const deviceToken = newToken();
    await server.call('POST /api/recover', undefined, { recoveryCode: typed, deviceToken });
    expect((await server.call('GET /api/me', deviceToken)).body.participant).toBe(person.id);
    expect(parseCsv(read(await server.exported(), 'participants.csv'))).toHaveLength(1);
  });

  test.each([
    [{ eligibility: { adult: false, smokes_daily: true, will_quit: true } }, 422],
    [{ eligibility: {} }, 422],
    [{ consent: { version: 1, kinds: ['motion'] } }, 400],
    [{ consent: { version: 0, kinds: ['reports'] } }, 400],
    [{ consent: { version: 1, kinds: ['reports', 'photos'] } }, 400],
    [{ settings: { quitDate: '2025-06-03' } }, 400],
    [{ settings: { timezone: 'Mars/Olympus' } }, 400],
  ])('%j is refused, and leaves the invitation unused', async (overrides, status) => {
    const refused = await server.join(overrides);
    expect(refused.status).toBe(status);
    expect((await server.call('POST /api/invitation', undefined, refused.request)).status).toBe(200);
  });

  test('the baseline and each quit date reach the export', async () => {
    const person = await server.join();
    expect(person.state.settings.quitDate).toBe('2025-06-21');
    await person.send(answersTo('baseline', BASELINE), {
      kind: 'settings',
      changes: { quitDate: '2025-06-25' },
    });
    expect(await rowsOf(person, 'participants.csv')).toMatchObject([
      { quit_date: '2025-06-25', hsi: '5', sex: 'female', smokes_home: '1', smokes_work: '0' },
    ]);
    expect((await rowsOf(person, 'log/settings.csv')).map(({ quit_date }) => quit_date)).toEqual([
      '2025-06-21',
      '2025-06-25',
    ]);
  });
});

describe('records', () => {
  test('a record sent again, even at the same moment, is stored once', async () => {
    const person = await server.join();
    const records = [
      SMOKE,
      { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets: [0], channels: { acc_z: [9.8] } },
    ].map((own) => ({ ...own, id: randomUUID() }));
    const receipts = await Promise.all([1, 2, 3].map(() => person.send(...records, ...records)));
    for (const { accepted, rejected } of receipts) expect([accepted.length, rejected]).toEqual([4, []]);
    expect(await rowsOf(person, 'events.csv')).toMatchObject([
      { id: records[0].id, trigger: 'report', received: expect.stringMatching(/^2025-06-02/) },
    ]);
    expect(await rowsOf(person, 'sensors.csv')).toHaveLength(1);
  });

  test('a bad record is set aside with its reason, and blocks no other', async () => {
    const person = await server.join({ consent: { version: 1, kinds: ['reports'] } });
    const { accepted, rejected } = await person.send(
      { kind: 'event', event: 'vape' },
      { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets: [0], channels: {} },
      answersTo('craving', { urge: 6 }),
      answersTo('constructor', {}),
      { ...SMOKE, time: server.clock.now() + DAY },
      SMOKE,
    );
    expect(accepted).toHaveLength(1);
    expect(rejected.map(({ reason }) => reason)).toEqual(
      [/^event/, /consent/, /urge/, /no such survey/, /future/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    expect(await rowsOf(person, 'log/rejections.csv')).toHaveLength(5);
  });

  test('an undo works whether it arrives before or after its event', async () => {
    const person = await server.join();
    const [first, second, kept] = [1, 2, 3].map(() => ({ ...SMOKE, id: randomUUID() }));
    await person.send(first, { kind: 'undo', target: first.id }, { kind: 'undo', target: second.id });
    await person.send(second, kept);
    expect((await person.refresh()).events).toMatchObject([{ id: kept.id }]);
    expect(await rowsOf(person, 'events.csv')).toMatchObject([{ id: kept.id }]);
  });

  test('a phone whose clock is hours wrong still gives the true time of a back-dated event', async () => {
    const person = await server.join();
    const sent = server.clock.now() + 7 * HOUR;
    await server.call('POST /api/me/records', person.token, {
      sent,
      records: [{ ...SMOKE, id: randomUUID(), time: sent - 30 * MINUTE }],
    });
    const [{ time, received }] = await rowsOf(person, 'events.csv');
    expect((Date.parse(received) - Date.parse(time)) / MINUTE).toBeCloseTo(30, 0);
  });

  test('motion from before consent is refused, and a record without an id blocks nothing', async () => {
    const person = await server.join({ consent: { version: 1, kinds: ['reports'] } });
    const motion = { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets: [0], channels: {} };
    server.clock.advance(HOUR);
    await server.call('PUT /api/me/consent', person.token, { version: 1, kinds: ['reports', 'motion'] });
    const { accepted, rejected } = await person.send(
      { ...motion, time: server.clock.now() - HOUR },
      { ...SMOKE, id: null },
      motion,
    );
    expect([accepted.length, rejected.length, rejected[0].reason]).toEqual([
      1,
      2,
      'It is from before consent to motion data.',
    ]);
  });

  test('a craving rated in a survey is an event', async () => {
    const person = await server.join();
    await person.send(answersTo('craving', { urge: 4 }));
    const rows = await rowsOf(person, 'events.csv');
    expect(rows).toMatchObject([{ event: 'craving', level: '4' }]);
    expect((await person.refresh()).events).toEqual([
      { id: rows[0].id, time: Date.parse(rows[0].time), event: 'craving', level: 4, inSurvey: true },
    ]);
  });

  test('nothing is taken after withdrawal, and what was is kept', async () => {
    const person = await server.join();
    const path = await person.loggerPath();
    await person.send(SMOKE);
    expect((await server.call('POST /api/me/withdraw', person.token)).body).toMatchObject({
      status: 'withdrawn',
      prompts: [],
    });
    expect(await person.send({ ...SMOKE, time: server.clock.now() - HOUR })).toMatchObject({
      code: 'withdrawn',
    });
    expect(
      (await server.call(`POST ${path}`, undefined, { messageId: 1, sessionId: 's', payload: [] })).status,
    ).toBe(410);
    expect((await server.call('GET /api/me/data', person.token)).body.tables.events).toHaveLength(1);
  });
});

describe('motion', () => {
  async function logger(platform, standardised = false) {
    const person = await server.join();
    const path = await person.loggerPath(platform, standardised);
    // As the app writes it: nanoseconds, past JavaScript's exact integers.
    const push = (messageId, ...entries) =>
      server.call(
        `POST ${path}`,
        undefined,
        JSON.stringify({ messageId, sessionId: 's', deviceId: 'd', payload: entries }).replace(
          /"time":(\d{13})/g,
          '"time":$1000123',
        ),
      );
    return { ...person, push };
  }
  const entry = (name, time, x, y, z) => ({ name, time, values: { x, y, z } });

  test('a phone lying face up and turning gives the same numbers from every source', async () => {
    const time = server.clock.now();
    const turning = entry('gyroscope', time, 0, 0, Math.PI / 2);
    const people = [
      await logger('android'),
      await logger('android'),
      await logger('ios'),
      await logger('ios', true),
    ];
    await people[0].push(
      0,
      entry('accelerometer', time, 0.1, 0, 0),
      entry('totalacceleration', time, 0.1, 0, 9.8),
      turning,
    );
    for (const [index, sign] of [
      [1, 1],
      [2, -1],
      [3, 1],
    ])
      await people[index].push(
        0,
        entry('accelerometer', time, sign * 0.1, 0, 0),
        entry('gravity', time + 3, 0, 0, sign * 9.8),
        turning,
      );
    for (const [source, sign] of [
      ['devicemotion', 1],
      ['devicemotion-ios', -1],
    ]) {
      people.push(await server.join());
      const channels = { acc_x: [sign * 0.1], acc_y: [null], acc_z: [sign * 9.8], gyro_z: [90] };
      await people.at(-1).send({ kind: 'motion', time, trigger: 'random', source, offsets: [0], channels });
    }
    const rows = parseCsv(read(await server.exported(), 'sensors.csv'));
    for (const { id } of people) {
      const [own, ...more] = rows.filter(({ participant }) => participant === id);
      expectClose(
        [own.acc_x, own.acc_z, own.gyro_z, Date.parse(own.time), more.length].map(Number),
        [0.1, 9.8, Math.PI / 2, time, 0],
        1e-5,
      );
    }
  });

  test('messages may repeat, come out of order or hold a bad reading, and location is never kept', async () => {
    const [person, time] = [await logger('android'), server.clock.now()];
    const light = (at, lux) => ({ name: 'light', time: at, values: { lux } });
    await person.push(
      1,
      light(time, 2),
      light(time + 1, 'dark'),
      light(time + 9 * DAY, 9),
      { name: 'location', time, values: { latitude: 51.123456 } },
      null,
    );
    for (const _ of [1, 2])
      expect(
        (await person.push(0, light(time - 1000, 1), entry('accelerometer', time, 1, 1, 1))).status,
      ).toBe(200);
    expect(await rowsOf(person, 'sensors.csv')).toMatchObject([
      { light: '1', acc_x: '', trigger: 'continuous' },
      { light: '2' },
    ]);
    expect((await person.refresh()).sensorLogger.lastProblem).toContain('Gravity');
  });

  test.each(['DELETE /api/me/sensor-logger', 'PUT /api/me/consent'])('%s ends the address', async (route) => {
    const person = await logger('android');
    await server.call(
      route,
      person.token,
      route.startsWith('PUT') ? { version: 1, kinds: ['reports'] } : undefined,
    );
    expect((await person.push(0)).status).toBe(401);
  });
});

describe('photos', () => {
  const allowing = (text) =>
    text
      .replace('upload_photos: false', 'upload_photos: true')
      .replace('  kinds:', '  kinds:\n    photos: The photos.');

  async function photoFrom(study, person) {
    const { id } = (await study.join()).state.models.backbone;
    const { hash } = JSON.parse(read(study.data, 'models', id, 'model.json'));
    const jpeg = await sharp({ create: { width: 40, height: 20, channels: 3, background: 'teal' } })
      .withExif({ IFD0: { Artist: 'Marigold' }, IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 0/1' } })
      .withMetadata({ orientation: 6 })
      .jpeg()
      .toBuffer();
    expect(jpeg.includes('Marigold')).toBe(true);
    const photo = {
      jpeg: jpeg.toString('base64'),
      features: { backbone: hash, values: Array(64).fill(0.25) },
    };
    expect((await person.send(answersTo('surroundings', SURROUNDINGS, { photo }))).rejected).toEqual([]);
    return photo;
  }

  test('by default only features are kept, even if a phone sends the photo', async () => {
    const study = await startStudy({ template: 'photos' });
    const person = await study.join();
    const { features } = await photoFrom(study, person);
    await person.send(
      answersTo('surroundings', SURROUNDINGS, { photo: { features: { ...features, values: [1] } } }),
    );
    const out = await study.exported();
    expect(readdirSync(study.data)).not.toContain('photos');
    expect(parseCsv(read(out, 'photos.csv'))).toMatchObject([
      { file: '', location: 'work', smoking: '0', craving: '1', permitted: '0', outside: '1' },
    ]);
    expect(JSON.parse(read(out, 'photo_features.jsonl')).features).toEqual(features.values);
    expect((await check(out)).tables).toMatchObject({ surveys: { rows: 2 }, photo_features: { rows: 1 } });
    await study.close();
  });

  test('a photo needs the setting and consent, and is kept upright without metadata', async () => {
    const study = await startStudy({ template: 'photos', change: allowing });
    const [willing, unwilling] = [
      await study.join(),
      await study.join({ consent: { version: 1, kinds: ['reports'] } }),
    ];
    for (const person of [willing, unwilling]) await photoFrom(study, person);
    const out = await study.exported();
    const [row, ...others] = parseCsv(read(out, 'photos.csv'));
    expect([row.participant, others]).toEqual([willing.id, []]);
    const { exif, xmp, width, height } = await sharp(readFileSync(join(out, row.file))).metadata();
    expect({ exif, xmp, width, height }).toEqual({ width: 20, height: 40 });
    await study.close();
  });
});
