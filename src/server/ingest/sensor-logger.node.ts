import { z } from 'zod';
import type { MotionSource } from '../../core/motion-units.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { saveChunk } from '../../store/chunks.ts';
import { forUpload } from '../../store/grouping.node.ts';
import { forPeople } from '../../store/locking.ts';
import type { Person } from '../../store/participants.ts';
import { hashOf } from '../../store/secrets.node.ts';
import type { Db } from '../../store/tables.ts';
import {
  type LoggerReadings,
  loggerMessage,
  loggerSource,
  readingsIn,
} from '../../study/importers/sensor-logger-push.ts';
import { newToken } from '../../trial/codes.ts';
import { mayCollect } from '../../trial/consent.ts';
import { sensorLoggerAddress, sensorLoggerRequest } from '../contract.ts';
import { activePerson } from '../participant/state.node.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { motionAllowedFrom, timeFault } from './accept.node.ts';
import { UPLOAD_BYTES } from './uploads.node.ts';

/** A message does not say when it was sent, so a slow clock cannot be told from a delay, or corrected. */
const MOST_OFF = 30 * MINUTE;
const CHECK_CLOCK = 'Set the phone’s date and time to automatic.';

async function consenting(db: Db, caller: Person): Promise<Person> {
  const person = await activePerson(db, caller.id, caller);
  if (!mayCollect(person, 'motion')) throw new Refusal('forbidden', 'There is no consent to motion data.');
  return person;
}

/** Only the readings whose times are possible, as a stray one must not cost the others. */
function inTime(
  { times, channels, problem }: LoggerReadings,
  faultAt: (time: number) => string | undefined,
): LoggerReadings {
  // The faults lie at the ends, since the times are in order.
  const from = times.findIndex((time) => !faultAt(time));
  const to = times.findLastIndex((time) => !faultAt(time) && time - times[from] < 20 * DAY) + 1;
  if (from <= 0 && to === times.length) return { times, channels, problem };
  const kept = Object.entries(channels).map(([name, values]) => [name, values.slice(from, to)]);
  const why = faultAt(times[from === 0 ? to : 0]) ?? 'Its time is weeks from the others.';
  return {
    times: times.slice(from, to),
    channels: Object.fromEntries(kept),
    problem: `A reading was left out. ${why}`,
  };
}

export const sensorLoggerRoutes = [
  route({
    method: 'post',
    path: '/api/me/sensor-logger',
    summary: 'Make a personal, write-only address for the Sensor Logger app, in place of any earlier one',
    access: 'participant',
    body: sensorLoggerRequest,
    returns: sensorLoggerAddress,
    async handle({ store, caller, body: { platform, standardised }, now }) {
      const token = newToken();
      const source = loggerSource(platform === 'ios' && !standardised);
      await forPeople(store.db, [caller.id], async (db) => {
        const { id: participant } = await consenting(db, caller);
        await db.deleteFrom('loggers').where('participant', '=', participant).execute();
        await db
          .insertInto('loggers')
          .values({ participant, hash: hashOf(token), source, created: now() })
          .execute();
      });
      return { path: `/api/sensor-logger/${token}` };
    },
  }),
  route({
    method: 'delete',
    path: '/api/me/sensor-logger',
    summary: 'Revoke that address',
    access: 'participant',
    async handle({ store, caller }) {
      await store.db.deleteFrom('loggers').where('participant', '=', caller.id).execute();
    },
  }),
  route({
    method: 'post',
    path: '/api/sensor-logger/{token}',
    summary: 'Store a message of the Sensor Logger app. The address is the secret',
    access: 'logger',
    body: loggerMessage,
    bytes: UPLOAD_BYTES,
    returns: z.object({ readings: z.int() }),
    async handle({ store, caller, body: { deviceId, sessionId, messageId, payload }, now }) {
      const received = now();
      const earliest = await motionAllowedFrom(store.db, caller);
      const all = readingsIn(payload);
      const { times, channels, problem } = inTime(all, (time) =>
        time < earliest ? 'It is from before consent to motion data.' : timeFault(caller, time, received),
      );
      const isOff = all.times.length > 0 && all.times.every((time) => Math.abs(received - time) > MOST_OFF);
      const advice = isOff
        ? `${problem ?? 'Readings arrive long after their times.'} ${CHECK_CLOCK}`
        : problem;
      // Hashed, as the device's id would follow a person into other studies. The time tells apart a count that began again.
      const id = hashOf(JSON.stringify([caller.id, deviceId, sessionId, messageId, times[0]])).slice(0, 32);
      const burst = {
        id,
        time: times[0],
        trigger: 'continuous',
        source: caller.source as MotionSource,
        offsets: times.map((time) => time - times[0]),
        channels,
      };
      await forUpload(store.db, caller.id, async (db) => {
        const { id: participant } = await consenting(db, caller);
        if (times.length > 0) await saveChunk(db, participant, burst, received);
        await db
          .updateTable('loggers')
          .set({ last_received: received, last_problem: advice ?? null })
          .where('participant', '=', participant)
          .execute();
      });
      return { readings: times.length };
    },
  }),
];
