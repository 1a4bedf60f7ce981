// Each fault gives an honest error or a retry, and the same server then goes on.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE } from '../../src/core/time.ts';
import { withStore } from '../../src/store/store.node.ts';
import { answersTo, SMOKE, SURROUNDINGS } from '../support/answers.mjs';
import { parseCsv, read } from '../support/files.ts';
import { gateTo } from '../support/gate.ts';
import { mockPushService } from '../support/push.mjs';
import { JOINED } from '../support/running-trial.ts';
import { startStudy } from '../support/server.ts';
import { freshBucket, hasServices } from '../support/services.ts';
import { FULL, idsOf, report, serverProcess, stamped, upload } from './support.ts';

const PHOTOS = {
  template: 'photos',
  change: (text) =>
    text
      .replace('upload_photos: false', 'upload_photos: true')
      .replace('  kinds:', '  kinds:\n    photos: The photos.'),
};
const TRY_LATER = { status: 503, wait: '60', code: 'failed' };

async function photoRecord() {
  const create = { width: 32, height: 32, channels: 3, background: 'teal' };
  const jpeg = (await sharp({ create }).jpeg().toBuffer()).toString('base64');
  return stamped(answersTo('surroundings', SURROUNDINGS, { photo: { jpeg } }));
}
const photosIn = (out) =>
  readdirSync(join(out, 'photos'), { recursive: true }).filter((own) => /jpg$/.test(own));

test.skipIf(process.platform !== 'linux')(
  'a disk that takes no more acknowledges nothing, and loses nothing',
  async () => {
    const study = await startStudy({ ...PHOTOS, backend: 'sqlite' });
    const person = await study.join();
    await study.close();
    const server = await serverProcess(study.data);
    onTestFinished(server.kill);
    const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(server.pid), `--fsize=${bytes}:`]);
    const send = (records) => upload(server.url, person, records);
    const [kept, rounds] = [[], FULL ? 25 : 3];
    const stored = () =>
      withStore(study.data, ({ db }) =>
        db.selectFrom('records').select('id').where('kind', '=', 'event').execute(),
      );

    for (let round = 0; round < rounds; round++) {
      // Each time, the room ends at another place within a commit.
      limitFiles(round === 0 ? 0 : (statSync(join(study.data, 'unlit.db-wal')).size + 7001 * round) % 4e6);
      let batch;
      for (let receipt = { status: 200 }; receipt.status === 200; ) {
        batch = Array.from({ length: 20 }, () => stamped(SMOKE));
        receipt = await send(batch);
        if (receipt.status === 200) kept.push(...batch);
        else expect(receipt).toMatchObject(TRY_LATER);
      }
      expect(idsOf(await stored())).toEqual(idsOf(kept));
      const state = await fetch(`${server.url}/api/me`, {
        headers: { authorization: `Bearer ${person.token}` },
      });
      expect(state.status).toBe(200);
      limitFiles('unlimited');
      expect((await send(batch)).accepted).toHaveLength(20);
      kept.push(...batch);
    }
    const photo = await photoRecord();
    limitFiles(100);
    expect(await send([photo])).toMatchObject(TRY_LATER);
    limitFiles('unlimited');
    expect((await send([photo])).accepted).toEqual([photo.id]);

    const { stderr } = await server.kill();
    expect(stderr).toContain('disk I/O error');
    expect(stderr).not.toContain('rollback');
    const out = await study.exported();
    expect(idsOf(parseCsv(read(out, 'events.csv')))).toEqual(idsOf(kept));
    expect(photosIn(out)).toHaveLength(1);
    report('full disk', { times: rounds + 1, records: kept.length });
  },
);

test.skipIf(!hasServices)(
  'an object store that is away fails only photos, which are taken when it is back',
  async () => {
    const gate = await gateTo(await freshBucket());
    const server = await startStudy({ ...PHOTOS, backend: 'postgres', services: { objects: gate.address } });
    onTestFinished(() => server.close().then(gate.close));
    const [person, states] = [await server.join(), FULL ? ['shut', 'stuck'] : ['shut']];
    for (const state of states) {
      const photo = await photoRecord();
      gate.set(state);
      expect(await upload(server.url, person, [photo])).toMatchObject(TRY_LATER);
      expect((await person.send(SMOKE)).accepted).toHaveLength(1);
      gate.set('open');
      expect((await upload(server.url, person, [photo])).accepted).toEqual([photo.id]);
    }
    expect(photosIn(await server.exported())).toHaveLength(states.length);
  },
);

describe('a push service', () => {
  /** People who each have a subscription with one of two services, at the moment that the evening prompt is due. */
  async function evening(...counts) {
    const services = await Promise.all(counts.map(() => mockPushService(Date.now)));
    const server = await startStudy({ template: 'trial', pushOrigins: services.map(({ origin }) => origin) });
    onTestFinished(() => server.close().then(() => services.map((own) => own.close())));
    server.clock.set(JOINED);
    const people = [];
    for (const [index, count] of counts.entries())
      for (let left = count; left > 0; left--) {
        people.push(await server.join());
        const { token, id } = people.at(-1);
        await server.call('PUT /api/me/push', token, services[index].subscriptionOf(id));
      }
    const { id, due } = people[0].state.prompts.find(({ survey }) => survey === 'evening');
    // Leaves this one alone to be pushed.
    await withStore(server.data, async ({ db }) => {
      await db.deleteFrom('prompts').where('id', '!=', id).execute();
      await db.updateTable('participants').set({ planned: due }).execute();
    });
    const deliveries = async () => {
      const rows = await withStore(server.data, ({ db }) =>
        db.selectFrom('prompts').selectAll().where('id', '=', id).execute(),
      );
      return people.map((own) => rows.find(({ participant }) => participant === own.id).delivery);
    };
    const tickAt = (minutes) => {
      server.clock.set(due + minutes * MINUTE);
      return server.tick();
    };
    return { server, services, deliveries, tickAt };
  }

  test('is tried again only after a definite refusal', async () => {
    const answers = [429, 500, 410, 400, 502, 'drop'];
    const { services, deliveries, tickAt } = await evening(...answers.map(() => 1));
    for (const [index, answer] of answers.entries()) services[index].statuses.push(answer);
    await tickAt(0);
    expect(await deliveries()).toEqual(['refused', 'refused', 'in-app', 'refused', 'unknown', 'unknown']);
    for (const minutes of [3, 6]) await tickAt(minutes);
    expect(await deliveries()).toEqual(['pushed', 'pushed', 'in-app', 'refused', 'unknown', 'unknown']);
    expect(services.map(({ got }) => got.length)).toEqual([2, 2, 1, 1, 1, 1]);
  });

  test('that takes no connection is tried again', async () => {
    const {
      services: [service],
      deliveries,
      tickAt,
    } = await evening(1);
    service.close();
    await tickAt(0);
    expect(await deliveries()).toEqual(['refused']);
    await service.reopen();
    await tickAt(3);
    expect([await deliveries(), service.got.length]).toEqual([['pushed'], 1]);
  });

  test('that hangs delays no other, and a time-out is logged as unknown and not repeated', async () => {
    const many = FULL ? 400 : 110;
    const {
      server,
      services: [hanging, sound],
      deliveries,
      tickAt,
    } = await evening(many, 5);
    hanging.statuses.push(...Array(100).fill('hang'));
    const [round, started] = [tickAt(0), Date.now()];
    await vi.waitFor(() => expect(sound.got).toHaveLength(5), { timeout: 120_000 });
    expect(server.logs.filter(({ outcome }) => outcome === 'unknown')).toEqual([]);
    await round;
    await tickAt(3);
    const all = await deliveries();
    expect(['unknown', 'pushed'].map((kind) => all.filter((own) => own === kind).length)).toEqual([
      100,
      many - 95,
    ]);
    expect([hanging.got.length, new Set(hanging.got.map(({ to }) => to)).size]).toEqual([many, many]);
    report('hanging push service', { people: many, othersWaitedMs: sound.got.at(-1).at - started });
  });
});
