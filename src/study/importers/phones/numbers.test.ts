import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../../e2e/support/files.ts';
import { merged } from './merging.ts';
import { PlainRows } from './plain-rows.node.ts';
import { SensorLines } from './sensor-lines.ts';
import { Series, Sorter } from './sorter.node.ts';

const NOON = Date.UTC(2024, 4, 13, 12);

test('the scanner reads a cell as Number does, or hands its line on', () => {
  const cell = fc.oneof(
    fc.double({ min: -1e6, max: 1e6, noNaN: true }).map(String),
    fc.stringMatching(/^-?\d{0,6}(\.\d{0,20})?(E-?\d)?$/),
    fc.stringMatching(/^[-+.eE\d é"]{0,8}$/),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('a', 'ab', 'a bé#cdef', '"x,y"'), cell)), (rows) => {
      const found = [];
      const layout = { width: 3, numbers: [1, 2], keys: [0], tick: 1 };
      const scanner = new PlainRows(
        layout,
        ([key]) =>
          (row) =>
            found.push([key, ...row]),
      );
      scanner.scan(Buffer.from(rows.map(([key, text]) => [key, NOON, text]).join('\r\n')), () =>
        found.push(undefined),
      );
      expect(found).toHaveLength(rows.length);
      for (const [index, [key, text]] of rows.entries()) {
        if (/^-?\d{1,6}(\.\d+)?$/.test(text)) expect(found[index]).toBeDefined();
        if (!found[index]) continue;
        expect(found[index].slice(0, 2)).toEqual([key.replaceAll('"', ''), NOON]);
        expect(Math.abs(found[index][2] - Number.parseFloat(text))).toBeLessThan(
          1e-300 + 1e-15 * Math.abs(Number(text)),
        );
      }
    }),
  );
});

test('readings come out of the sorter in order, however few fit in memory', () => {
  const file = join(folderWith(), 'readings');
  const reading = fc.tuple(fc.nat(2), fc.nat(30), fc.nat(3));
  fc.assert(
    fc.property(
      fc.array(reading, { maxLength: 80, size: 'max' }),
      fc.integer({ min: 1, max: 20 }),
      (readings, room) => {
        const [sorter, all] = [new Sorter(file, room), [new Series(), new Series(), new Series()]];
        for (const [series, time, x] of readings) sorter.add(all[series], time, x, series, 0);
        sorter.finish();
        for (const [index, { chunks }] of all.entries()) {
          const batches = [...merged(chunks)].filter(({ length }) => length > 0);
          const own = readings
            .filter(([series]) => series === index)
            .sort((a, b) => a[1] - b[1] || a[2] - b[2]);
          expect(batches.flatMap((rows) => [...rows])).toEqual(
            own.flatMap(([, time, x]) => [time, x, index, 0]),
          );
          expect(batches.every((rows, i) => i === 0 || batches[i - 1].at(-4) < rows[0])).toBe(true);
        }
        sorter.close();
      },
    ),
    { numRuns: 40 },
  );
});

test('lines hold times as Date writes them and numbers as toFixed does', () => {
  const micros = fc.oneof(
    ...[1e3, 1e7, 1e13].map((most) => fc.integer({ min: -most, max: most })),
    fc.nat(999).map((n) => 1e4 * n),
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(1e9), micros)),
      fc.constantFrom('a', 'abcd', 'zoë', '林林林'),
      (readings, person) => {
        const rows = readings
          .sort((a, b) => a[0] - b[0])
          .map(([time, value]) => [NOON + time, value / 1e6, 0, 0]);
        const lines = new SensorLines(
          person,
          [['light', [Float64Array.from(rows.flat())]]],
          ['other', 'light'],
        );
        const expected = rows.map(
          ([time, value]) =>
            `${person},${new Date(time).toISOString()},,${value.toFixed(6).replace(/\.?0+$/, '')}\n`,
        );
        expect(Buffer.from(lines.next()).toString()).toBe(expected.join(''));
      },
    ),
  );
});
