import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { Clock, HOUR, isoTime, MINUTE, zoneNamed } from './time.ts';

const wall = (text) => Date.parse(`${text}Z`);
const clockIn = (name) => new Clock(zoneNamed(name));

test('the repeated hour is its first occurrence, and the skipped hour moves forward', () => {
  const clock = clockIn('America/New_York');
  expect(isoTime(clock.instant(wall('2024-11-03T01:30')))).toBe('2024-11-03T05:30:00Z');
  expect(isoTime(clock.instant(wall('2024-03-10T02:30')))).toBe('2024-03-10T07:30:00Z');
});

test.each([
  ['Europe/London', '2024-03-31'],
  ['Europe/London', '2024-10-27'],
  ['America/Santiago', '2024-09-08'],
  ['Australia/Lord_Howe', '2024-04-07'],
  ['Pacific/Auckland', '2024-09-29'],
])('agrees with Temporal around the change in %s on %s', (zone, date) => {
  fc.assert(
    fc.property(fc.integer({ min: -100, max: 100 }), (quarters) => {
      const local = wall(`${date}T00:00`) + quarters * 15 * MINUTE;
      const expected = Temporal.PlainDateTime.from(isoTime(local).slice(0, -1)).toZonedDateTime(zone);
      expect(clockIn(zone).instant(local)).toBe(expected.epochMilliseconds);
      expect(clockIn(zone).offsetAt(expected.epochMilliseconds)).toBe(expected.offsetNanoseconds / 1e6);
    }),
    { numRuns: 300 },
  );
});

test('a traveller changes zone at the moment given', () => {
  const from = wall('2024-05-02T12:00');
  const clock = new Clock(zoneNamed('Europe/London'), [{ from, zone: zoneNamed('Asia/Tokyo') }]);
  expect([clock.offsetAt(from - 1), clock.offsetAt(from)]).toEqual([HOUR, 9 * HOUR]);
  expect(isoTime(clock.instant(wall('2024-05-02T09:00')))).toBe('2024-05-02T08:00:00Z');
  expect(isoTime(clock.instant(wall('2024-05-02T23:00')))).toBe('2024-05-02T14:00:00Z');
});

test('an unknown zone is named', () => {
  expect(() => zoneNamed('Mars/Olympus')).toThrow('"Mars/Olympus" is not a time zone');
});

test('an instant is written as Date writes it, less a fraction of nothing', () => {
  const near = fc.array(fc.double({ min: -2e8, max: 2e8, noNaN: true }), { minLength: 5 });
  const writes = (start, steps) => {
    for (const instant of steps.map((step) => start + step))
      expect(isoTime(instant)).toBe(new Date(instant).toISOString().replace('.000Z', 'Z'));
  };
  const starts = fc.oneof(
    fc.constant(0),
    fc.integer().map((number) => number * 1e6 + 1000),
  );
  fc.assert(fc.property(starts, near, writes), { seed: 1 });
  expect(() => isoTime(Number.NaN)).toThrow(RangeError);
});
