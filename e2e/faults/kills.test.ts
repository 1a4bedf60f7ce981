// The server is killed while phones upload. A phone sends a batch again until it is acknowledged, and never after.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { SMOKE } from '../support/answers.mjs';
import { parseCsv, read } from '../support/files.ts';
import { startStudy } from '../support/server.ts';
import { BACKENDS, hasServices } from '../support/services.ts';
import { FULL, idsOf, motion, randomFor, report, serverProcess, stamped, upload } from './support.ts';

const [KILLS, PHONES, READINGS] = [FULL ? 200 : 2, 6, 10];

for (const backend of BACKENDS)
  test.skipIf(backend === 'postgres' && !hasServices).concurrent(
    `on ${backend}, ${KILLS} kills lose no acknowledged record and double none`,
    async ({ expect, onTestFinished }) => {
      const random = randomFor(backend);
      const study = await startStudy({ backend, services: { objects: 'folder' } });
      const phones = [];
      while (phones.length < PHONES) phones.push(await study.join());
      await study.close();
      const [acknowledged, cutOff] = [[], new Map()];
      let server;
      onTestFinished(() => server.kill());

      /** False if no answer came. */
      async function send(phone) {
        phone.outbox ??= [SMOKE, SMOKE, motion(READINGS), SMOKE].map((record) => stamped(record));
        const receipt = await upload(server.url, phone, phone.outbox).catch(() => undefined);
        if (!receipt) {
          cutOff.set(phone.outbox[0].id, Date.now());
          return false;
        }
        expect(receipt).toMatchObject({ status: 200, accepted: phone.outbox.map(({ id }) => id) });
        acknowledged.push(...phone.outbox);
        phone.outbox = undefined;
        return true;
      }

      for (let kill = 0; kill < KILLS; kill++) {
        server = await serverProcess(study.data);
        let [left, isUp] = [2 + Math.floor(10 * random.uniform()), true];
        const killSoon = async () => {
          await sleep(10 * random.uniform());
          isUp = false;
          await server.kill();
        };
        await Promise.all(
          phones.map(async (phone) => {
            let killing;
            while (isUp && (await send(phone))) if (--left === 0) killing = killSoon();
            expect(isUp).toBe(false);
            await killing;
          }),
        );
      }
      server = await serverProcess(study.data);
      for (const phone of phones) expect(await send(phone)).toBe(true);
      await server.kill();

      const out = await study.exported();
      const [events, readings] = ['events.csv', 'sensors.csv'].map((name) => parseCsv(read(out, name)));
      const ofKind = (wanted) => acknowledged.filter(({ kind }) => kind === wanted);
      expect(idsOf(events)).toEqual(idsOf(ofKind('event')));
      expect(readings).toHaveLength(READINGS * ofKind('motion').length);
      expect(cutOff.size).toBeGreaterThan(0);
      report(`kills on ${backend}`, {
        kills: KILLS,
        acknowledged: acknowledged.length,
        stored: events.length + readings.length / READINGS,
        batchesCutOff: cutOff.size,
        ofThoseAlreadyStored: events.filter(({ id, received }) => Date.parse(received) <= cutOff.get(id))
          .length,
      });
    },
    1_200_000,
  );
