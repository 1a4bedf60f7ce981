import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SeenPoints } from './seen-points.ts';

// Each list spells one point.
const SPELLINGS = [
  ['1'],
  ['2'],
  ['02'],
  ['day 1'],
  ['2025-05-01T09:00:00Z', '2025-05-01T10:00:00+01:00'],
  ['2025-05-01T10:00:00Z'],
];

test('in any order, a person’s repeated point gives the place where it first stood', () => {
  const row = fc.record({ person: fc.nat(2), point: fc.nat(SPELLINGS.length - 1), spelling: fc.nat(1) });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 30 }), (rows) => {
      const seen = new SeenPoints();
      for (const [place, { person, point, spelling }] of rows.entries()) {
        const first = rows.findIndex((other) => other.person === person && other.point === point);
        expect(seen.earlier(person, SPELLINGS[point].at(-spelling), place) ?? place).toBe(first);
      }
    }),
  );
});
