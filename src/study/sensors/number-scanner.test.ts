import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CellBytes } from './cell-bytes.ts';
import { NumberScanner } from './number-scanner.ts';

const ODD = -12_345_678;

test('a row’s numbers are read as Number reads them, whether short or long, and any other cell is handed on', () => {
  const cell = fc.oneof(
    fc.stringMatching(/^-?\d{0,9}(\.\d{0,4})?$/),
    fc.stringMatching(/^-?\d{0,6}(\.\d{0,24})?([eE]-?\d{1,2})?$/),
    fc.stringMatching(/^[-+.eE\d é]{0,8}$/),
  );
  const dialect = fc.constantFrom([',', '.'], [';', ','], ['\t', '.'], ['|', '.']);
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), dialect, (texts, [delimiter, decimal]) => {
      const bytes = new TextEncoder().encode(`${texts.join(delimiter).replaceAll('.', decimal)}\n`);
      const [cells, values] = [new CellBytes(bytes, delimiter), new Float64Array(2 * texts.length)];
      function readOdd(start, index) {
        values[index] = ODD;
        return cells.endOfCell(start);
      }
      const scanner = new NumberScanner(cells, values, { decimal, largest: 1e7, readOdd });
      const starts = Int32Array.from(texts.keys(), (column) => 2 * column);
      // The second time it knows whether they are long.
      for (const row of [0, 1]) {
        expect(scanner.read(0, row, starts)).toBe(bytes.length - 1);
        for (const [column, text] of texts.entries()) {
          const value = values[2 * column + row];
          if (text === '') expect(value).toBeNaN();
          else if (value === ODD) expect(text).not.toMatch(/^-?\d{1,7}(\.\d{1,22})?$/);
          else {
            expect(Math.abs(value)).toBeLessThanOrEqual(1e7);
            expect(Math.abs(value - Number(text))).toBeLessThanOrEqual(1e-15 * Math.abs(value));
          }
        }
      }
    }),
    { numRuns: 300, seed: 1 },
  );
});
