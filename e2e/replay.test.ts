import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { effect, replay, simulate } from '../src/api/index.node.ts';
import { HOUR, isoTime, MINUTE } from '../src/core/time.ts';
import { unlit } from './support/cli.ts';
import { folderWith, parseCsv, read } from './support/files.ts';

const replayed = async (study, options) => {
  const out = folderWith();
  return { ...(await replay(study, { ...options, out })), rows: parseCsv(read(out, 'replay.csv')) };
};

let trial;
beforeAll(async () => {
  trial = folderWith();
  await simulate({ out: trial, trial: true, people: 40, baselineDays: 2, afterDays: 30, riskRatio: 0.6 });
});

test('in the simulator a helpful message looks harmful by logged lapses, and the survey shows the truth', async () => {
  const lapses = new Map();
  for (const { participant, time, event } of parseCsv(read(trial, 'events.csv')))
    if (event === 'lapse') lapses.set(participant, [...(lapses.get(participant) ?? []), Date.parse(time)]);
  const byLogs = parseCsv(read(trial, 'decisions.csv')).map(
    ({ participant, time, available, probability, treated }) => {
      const hasLogged = lapses
        .get(participant)
        ?.some((own) => own > Date.parse(time) && own <= Date.parse(time) + HOUR);
      return [participant, time, available, probability, treated, hasLogged ? 1 : 0].join();
    },
  );
  const naive = folderWith({
    'logs.csv': ['participant,time,available,probability,treated,outcome', ...byLogs].join('\n'),
  });
  expect((await effect(join(naive, 'logs.csv'))).effects[0].estimate).toBeGreaterThan(0);
  const [{ lower, upper }] = (await effect(trial)).effects;
  expect([lower < Math.log(0.6), upper > Math.log(0.6), upper < 0]).toEqual([true, true, true]);
});

test('a study’s own rule gives the risks that were logged, and a larger budget catches more', async () => {
  const { rows, caught, randomised, days } = await replayed(trial);
  const logged = new Map(
    parseCsv(read(trial, 'decisions.csv')).map((row) => [row.participant + row.time, row.risk]),
  );
  expect(rows.length).toBeGreaterThan(30_000);
  expect(rows.filter((row) => !(Math.abs(logged.get(row.participant + row.time) - row.risk) < 1e-9))).toEqual(
    [],
  );
  expect(Math.abs(randomised / days - 3)).toBeLessThan(0.6);
  expect((await replay(trial, { alertsPerDay: 1 })).caught).toBeLessThan(0.6 * caught);
});

const START = Date.UTC(2025, 5, 2);
const PEOPLE = 'participant,timezone,quit_date,Wakes,Sleeps\na,UTC,2025-06-02,8:00,20:00:00\n';

test('the command counts what can be counted by hand', async () => {
  const events = ['07:30', '08:30', '09:30', '16:30', '23:30'].map((time) => `a,2025-06-02 ${time},lapse`);
  const study = folderWith({
    'participants.csv': PEOPLE,
    'events.csv': ['participant,time,event', ...events].join('\n'),
  });
  const { stdout } = await unlit('replay', study, '--threshold', '0', '--json');
  // At 8, 10, 12 and 14 o'clock. The last 75 minutes of the day are too late.
  expect(JSON.parse(stdout)).toMatchObject({
    points: 16,
    randomised: 4,
    smoking: 5,
    caught: 1,
    unavailable: { just_prompted: 4, daily_cap: 3, asleep: 5 },
  });
  await expect(replay(study, { wakes: '7 am' })).rejects.toThrow('not a time of day');
});

test('nothing that happened or was received after a time changes a decision up to it', async () => {
  const record = fc.record({
    at: fc.nat(3 * 24 * 60),
    late: fc.constantFrom(0, 0, 5, 600),
    what: fc.constantFrom('lapse', 'craving', 1, 3, 5),
  });
  const rowsOf = async (records) => {
    const line = ({ at, late, what }) =>
      `a,${isoTime(START + at * MINUTE)},${isoTime(START + (at + late) * MINUTE)},${what}`;
    const all = [{ at: 0, late: 0, what: 'lapse' }, { at: 4 * 24 * 60, late: 0, what: 1 }, ...records];
    const lines = (type) => all.filter(({ what }) => typeof what === type).map(line);
    const files = {
      'participants.csv': PEOPLE,
      'events.csv': ['participant,time,received,event', ...lines('string')].join('\n'),
      'surveys.csv': [
        'participant,time,received,urge,survey',
        ...lines('number').map((own) => `${own},moment`),
      ].join('\n'),
    };
    return (await replayed(folderWith(files))).rows;
  };
  const records = fc.array(record, { minLength: 10, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(records, records, fc.integer({ min: 600, max: 3000 }), async (one, other, cut) => {
      const isKnown = ({ at, late }) => at + late <= cut;
      const changed = [
        ...one.filter(isKnown),
        ...other.filter((own) => !isKnown(own)),
        { at: cut - 30, late: 31, what: 'lapse' },
      ];
      const [before, after] = [await rowsOf(one), await rowsOf(changed)];
      const upTo = (rows) => rows.filter(({ time }) => Date.parse(time) <= START + cut * MINUTE);
      expect(upTo(after)).toEqual(upTo(before));
      expect(after).not.toEqual(before);
    }),
    { seed: 6, numRuns: 25 },
  );
});
