// People who do the same things, with phones that differ only in their clock or in when they are online.

import { expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/core/time.ts';
import { withStore } from '../../src/store/store.node.ts';
import { AIDS, answersTo, BASELINE, MOMENT, SMOKE } from '../support/answers.mjs';
import { JOINED } from '../support/running-trial.ts';
import { startStudy } from '../support/server.ts';
import { FULL, randomFor, report, stamped, upload } from './support.ts';

/** A morning after the quit date, on the hour. */
const START = JOINED + 8 * DAY;

async function trialOf(count) {
  let now = JOINED;
  const server = await startStudy({
    template: 'trial',
    change: (text) => text.replace(/alerts_per_day: \d+/, 'threshold: 0'),
    now: () => now,
  });
  onTestFinished(server.close);
  server.clock.set(JOINED);
  const people = [];
  while (people.length < count) {
    people.push(await server.join());
    await people.at(-1).send(answersTo('baseline', { ...BASELINE, ...AIDS }, { time: now }));
  }
  const rowsOf = (table, { id }, order = 'time') =>
    withStore(server.data, ({ db }) =>
      db.selectFrom(table).selectAll().where('participant', '=', id).orderBy(order).execute(),
    );
  return {
    ...{ server, people, rowsOf },
    async reach(instant) {
      now = instant;
      await server.tick();
    },
    /** By a clock that is `ahead` of the true one. */
    send: (person, records, ahead = 0) => upload(server.url, person, records, now + ahead),
  };
}

const essence = ({
  due,
  time,
  available,
  reason,
  probability,
  risk,
  outcome,
  outcome_time,
  recent_lapse,
}) => ({
  ...{ due, time, available, reason, probability, risk, outcome, outcome_time, recent_lapse },
});

test('a clock that is hours or years wrong gives the decisions and outcomes of a right one', async () => {
  const errors = [0, 7 * HOUR, -11 * HOUR, -9000 * DAY];
  const [{ people, reach, send, rowsOf }, random] = [await trialOf(errors.length), randomFor('clocks')];
  for (let hour = 0; hour < (FULL ? 120 : 12); hour++) {
    const time = START + hour * HOUR + 7 * MINUTE;
    await reach(START + hour * HOUR);
    await reach(time);
    const deeds = [
      hour % 4 === 1 && answersTo('moment', { ...MOMENT, urge: 1 + (hour % 5) }),
      hour % 9 === 6 && { kind: 'pause', minutes: 70, why: 'driving' },
      random.uniform() < 0.3 && SMOKE,
    ].filter(Boolean);
    for (const [index, person] of people.entries()) {
      const outcomes = (await person.refresh()).prompts
        .filter(({ survey, due, expires }) => survey === 'outcome' && due <= time && time < expires)
        .map(({ id }) => answersTo('outcome', { smoked: hour % 3 === 0 }, { prompt: id }));
      const records = [...outcomes, ...deeds].map((own, order) =>
        stamped(own, time + errors[index] - 9 + order),
      );
      expect((await send(person, records, errors[index])).rejected).toEqual([]);
    }
    await reach(time);
  }
  const [right, ...wrong] = await Promise.all(
    people.map(async (own) => (await rowsOf('decisions', own)).map(essence)),
  );
  for (const own of wrong) expect(own).toEqual(right);
  expect(right.map(({ reason }) => reason)).toEqual(expect.arrayContaining([null, 'driving']));
  expect(right.map(({ outcome }) => outcome)).toEqual(expect.arrayContaining([0, 1]));
  expect(right.some(({ due }) => due % HOUR !== 0)).toBe(true);
  report('wrong clocks', { phones: wrong.length, decisionsEach: right.length });
});

test('a week sent at once changes no decision that was made, and adds none', async () => {
  const {
    people: [late, silent],
    reach,
    send,
    rowsOf,
  } = await trialOf(2);
  await reach(START);
  const { id: prompt, due } = (await late.refresh()).prompts.find(({ survey }) => survey === 'outcome');
  const week = [stamped(answersTo('outcome', { smoked: true }, { prompt }), due + MINUTE)];
  for (let time = START + 6 * HOUR; time < START + 7 * DAY; time += FULL ? HOUR : 6 * HOUR) {
    await reach(time);
    const deeds = [SMOKE, answersTo('moment', MOMENT), { kind: 'pause', minutes: 20, why: 'busy' }];
    week.push(...deeds.map((own) => stamped(own, time + MINUTE)));
  }
  await reach(START + 7 * DAY + 30 * MINUTE);
  const before = await rowsOf('decisions', late);
  for (const batches = week.toReversed(); batches.length > 0; )
    expect((await send(late, batches.splice(0, 100))).rejected).toEqual([]);
  await reach(START + 7 * DAY + 31 * MINUTE);
  expect(await rowsOf('decisions', late)).toEqual(
    before.map((own) => (own.due === START ? { ...own, outcome: 1, outcome_time: due + MINUTE } : own)),
  );
  // The next one knows of the lapses, and is held back by no pause that is long over.
  await reach(START + 7 * DAY + HOUR);
  const [own, other] = await Promise.all(
    [late, silent].map(async (who) => (await rowsOf('decisions', who)).at(-1)),
  );
  expect([own.due, own.reason, own.recent_lapse, other.recent_lapse]).toEqual([
    other.due,
    other.reason,
    1,
    0,
  ]);
  report('a week at once', { records: week.length, decisionsUnchanged: before.length });
});

test('a clock that changed between recording and sending gives no outcome or point, and a pause still holds', async () => {
  const {
    people: [person],
    reach,
    send,
    rowsOf,
  } = await trialOf(1);
  await reach(START);
  const { id: prompt, due } = (await person.refresh()).prompts.find(({ survey }) => survey === 'outcome');
  const time = due + 10 * MINUTE;
  await reach(time);
  const before = await rowsOf('decisions', person);
  const deeds = [answersTo('outcome', { smoked: true }, { prompt }), answersTo('moment', MOMENT)];
  const sendOff = async (records, error) =>
    (
      await send(
        person,
        records.map((own, order) => stamped(own, time + error + order)),
      )
    ).rejected.length;
  expect([await sendOff(deeds, 5 * HOUR), await sendOff(deeds, -5 * HOUR)]).toEqual([2, 1]);
  await reach(time);
  expect(await rowsOf('decisions', person)).toEqual(before);

  const pause = { kind: 'pause', minutes: 60, why: 'driving' };
  await sendOff([pause], 5 * HOUR);
  expect((await person.refresh()).support.pause).toEqual({ until: time + HOUR, why: 'driving' });
  await reach(time + MINUTE);
  await sendOff([pause, { ...pause, minutes: 0 }], 5 * HOUR);
  expect((await person.refresh()).support.pause).toBeNull();
});

test('Sensor Logger’s readings are never taken for the present when its clock is wrong, and the person is told', async () => {
  const server = await startStudy();
  onTestFinished(server.close);
  const person = await server.join();
  const path = await person.loggerPath();
  server.clock.advance(DAY);
  const [now, told] = [server.clock.now(), []];
  for (const error of [6 * HOUR, -6 * HOUR, 0]) {
    const payload = [{ name: 'light', time: (now + error) * 1e6, values: { lux: 1 } }];
    await server.call(`POST ${path}`, undefined, { messageId: 1, sessionId: 'a', payload });
    told.push((await person.refresh()).sensorLogger.lastProblem);
  }
  expect(told).toEqual([
    expect.stringMatching(/future.*automatic/),
    expect.stringContaining('automatic'),
    null,
  ]);
  const chunks = await withStore(server.data, ({ db }) =>
    db.selectFrom('chunks').select('time').orderBy('time').execute(),
  );
  expect(chunks).toEqual([{ time: now - 6 * HOUR }, { time: now }]);
});
