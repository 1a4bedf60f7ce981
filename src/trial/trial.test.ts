import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../core/time.ts';
import { heavinessOfSmoking } from './answers.ts';
import { dayOf, phaseOn } from './phases.ts';
import { readProtocol } from './read-protocol.ts';
import { promptsOn } from './schedule.ts';
import { clockOf } from './settings.ts';
import { PHOTOS_PROTOCOL } from './templates/photos.ts';
import { SENSORS_PROTOCOL } from './templates/sensors.ts';

const [photos, sensors] = [PHOTOS_PROTOCOL, SENSORS_PROTOCOL].map((text) => readProtocol(text, 'study.yaml'));
const localTime = (instant, timeZone) =>
  new Date(instant).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });

function sleeper(zone, startDate, more) {
  return {
    clock: clockOf({ zones: [[0, zone]] }),
    wakes: '07:00',
    sleeps: '23:00',
    seed: 1,
    startDate,
    quitDate: null,
    ...more,
  };
}

test.each([
  [61, 10, 0],
  [60, 11, 2],
  [31, 20, 2],
  [30, 21, 4],
  [6, 30, 4],
  [5, 31, 6],
])(
  '%i minutes and %i cigarettes give a Heaviness of Smoking Index of %i',
  (minutes_to_first, cigarettes_per_day, index) => {
    expect(heavinessOfSmoking({ minutes_to_first, cigarettes_per_day })).toBe(index);
  },
);

test('the sensors protocol has 14 days of baseline, 5 to get ready and 90 after quitting', () => {
  const phases = Array.from({ length: 120 }, (_, day) =>
    phaseOn(dayOf('2025-01-01') + day, sensors, { startDate: '2025-01-01', quitDate: '2025-01-20' }),
  );
  expect(['baseline', 'quit_window', 'after_quit', undefined].map((phase) => phases.indexOf(phase))).toEqual([
    0, 14, 19, 109,
  ]);
});

test.each(['2025-03-25', '2025-10-20'])(
  'a bedtime prompt keeps its local hour through the clock change after %s',
  (start) => {
    const prompts = Array.from({ length: 10 }, (_, day) =>
      promptsOn(dayOf(start) + day, sensors, sleeper('Europe/London', start)),
    ).flat();
    expect(prompts.map(({ due }) => localTime(due, 'Europe/London'))).toEqual(Array(10).fill('22:00'));
    expect(new Set(prompts.map(({ due }) => due % DAY)).size).toBe(2);
  },
);

test.each([
  ['03:00', '07:00'],
  ['23:30', '22:30'],
  ['12:15', '12:15'],
])('a prompt set for %s comes at %s, within waking hours', (at, expected) => {
  const protocol = { ...sensors, schedules: { one: { ...sensors.schedules.evening, at } } };
  const [{ due }] = promptsOn(
    dayOf('2025-06-01'),
    protocol,
    sleeper('Asia/Tokyo', '2025-06-01', { sleeps: at === '03:00' ? '22:00' : '23:00' }),
  );
  expect(localTime(due, 'Asia/Tokyo')).toBe(expected);
});

test('six random prompts a day lie apart, within waking hours, and never overlap', () => {
  const zones = fc.constantFrom('Europe/London', 'America/New_York', 'Australia/Lord_Howe', 'Asia/Kathmandu');
  const dates = fc.constantFrom('2025-03-08', '2025-03-29', '2025-04-05', '2025-10-25', '2025-11-01');
  const hour = (value) => `${String(value % 24).padStart(2, '0')}:00`;
  fc.assert(
    fc.property(
      zones,
      dates,
      fc.nat(23),
      fc.integer({ min: 10, max: 20 }),
      fc.nat(),
      (zone, date, wakes, awake, seed) => {
        const person = sleeper(zone, date, { wakes: hour(wakes), sleeps: hour(wakes + awake), seed });
        const prompts = [0, 1, 2].flatMap((day) => promptsOn(dayOf(date) + day, photos, person));
        expect(new Set(prompts.map(({ id }) => id)).size).toBe(18);
        prompts.forEach(({ due, expires }, i) => {
          expect((Number.parseInt(localTime(due, zone), 10) - wakes + 24) % 24).toBeLessThan(awake + 0.5);
          expect(expires - due).toBeGreaterThanOrEqual(29 * MINUTE);
          expect(expires).toBeLessThanOrEqual(prompts[i + 1]?.due ?? Infinity);
        });
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['per_day: 6', 'per_day: 60', 'schedules.daytime.per_day'],
  ['survey: surroundings, trigger', 'survey: nope, trigger', 'There is no survey nope'],
  ['upload_photos: false', 'upload_photos: true', 'takes both'],
  ['baseline_days: 14', 'baseline_days: 14\nbaseline_weeks: 2', 'baseline_weeks'],
  ['yes: [4, 5]', 'yes: [9]', 'not answers to urge'],
  ['id: affect', 'id: time', 'The name time is taken'],
  ['phone: "999"', 'phone: 999', 'Put the number in quotes'],
  ['format: 1', 'format: 2', 'Upgrade Unlit'],
])('changing %j to %j is refused, with its line', (before, after, message) => {
  const text = PHOTOS_PROTOCOL.replace(before, after);
  const row =
    after === 'format: 2' ? 1 : text.slice(0, text.indexOf(after) + after.length).split('\n').length;
  expect(() => readProtocol(text, 'study.yaml')).toThrow(
    expect.objectContaining({
      place: { file: 'study.yaml', row },
      message: expect.stringContaining(message),
    }),
  );
});
