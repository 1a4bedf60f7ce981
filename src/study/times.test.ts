import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNumber, parseYesNo } from './cells.ts';
import { EARLIEST, LATEST, parseTime } from './times.ts';

const WALL = Date.parse('2024-05-13T14:30:00Z');

test.each([
  '2024-05-13 14:30',
  '2024/5/13 14:30:00',
  '13/05/2024 14:30',
  '5/13/24 2:30 PM',
  '5/13/2024, 2:30:00\u202fp.m.',
  '13.05.2024 14:30:00,000',
  '13-May-2024 14:30:00',
  '13MAY2024:14:30:00',
  'Monday, May 13th, 2024 at 2:30pm',
  '20240513T143000',
  '45425.604166667',
  '45425,60417',
  '4.5425604166667E+04',
  '13934989800',
])('%s is a wall time', (text) => {
  expect(parseTime(text)).toMatchObject({ wall: WALL, offset: undefined });
});

test.each([
  '2024-05-13T14:30:00Z',
  '2024-05-13 14:30:00 UTC',
  '2024-05-13T20:15:00+05:45',
  '2024-05-13 11:00:00-0330',
  '2024-05-13 16:30:00+02',
  'Mon, 13 May 2024 14:30:00 GMT',
  '1715610600',
  '1715610600000',
  '1.7156106e+09',
  '1,7156106E+12',
  '1715610600000000000',
])('%s is an instant', (text) => {
  const { wall, offset } = parseTime(text);
  expect(wall - offset).toBe(WALL);
});

test.each([
  '2024-02-30 10:00',
  '2024-13-01 10:00',
  '2024-05-13 25:00',
  '2024-05-13 10:61',
  '2024-05-13 13:00 PM',
  '2024-05-13 10:00 EST',
  '1970-01-01T00:00:00Z',
  '0',
  '14:30',
  'soon',
  '13 Foo 2024',
])('%s is refused', (text) => {
  expect(() => parseTime(text)).toThrow('not a possible time');
});

test('day and month are never guessed', () => {
  expect(() => parseTime('01/05/2024 12:00 AM')).toThrow('--dates day-first');
  expect(parseTime('01/05/2024 12:00 AM', 'day-first').wall).toBe(Date.parse('2024-05-01'));
  expect(parseTime('01/05/2024', 'month-first').wall).toBe(Date.parse('2024-01-05'));
  expect(() => parseTime('05/13/2024', 'day-first')).toThrow('not a possible time');
});

test('any instant reads back from ISO, seconds and milliseconds', () => {
  fc.assert(
    fc.property(fc.integer({ min: EARLIEST, max: LATEST - 1 }), (instant) => {
      for (const text of [new Date(instant).toISOString(), `${instant / 1000}`, `${instant}`]) {
        expect(parseTime(text).wall).toBe(instant);
      }
    }),
  );
});

test('the short ways read what Date and Number read', () => {
  const offsets = fc.constantFrom('Z', '+05:45', '-03:30', '-00:00');
  fc.assert(
    fc.property(fc.integer({ min: EARLIEST, max: LATEST - 1 }), offsets, (instant, suffix) => {
      const text = new Date(instant).toISOString().replace('Z', suffix);
      const { wall, offset } = parseTime(text);
      expect(wall - offset).toBe(Date.parse(text));
    }),
  );
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,9}\.\d{1,9}$/), (text) => {
      expect([parseNumber(text, 'x'), parseNumber(text.replace('.', ','), 'x', ',')]).toEqual([+text, +text]);
    }),
  );
  expect(() => parseTime('2023-02-29T10:00:00Z')).toThrow('not a possible time');
});

test('a spreadsheet’s date keeps the milliseconds that its digits hold', () => {
  expect(parseTime('45425.6041695602').wall).toBe(WALL + 250);
});

test.each([
  ['9,81', undefined, 9.81],
  ['1,234', ',', 1.234],
  ['1,234', '.', 1234],
  ['1.234,5', ',', 1234.5],
  ['1 234.5', '.', 1234.5],
  ['−2e-3', '.', -0.002],
  ['33,3 %', ',', 0.333],
  ['NA', '.', Number.NaN],
])('the number %s with the mark %s is %s', (text, mark, value) => {
  expect(parseNumber(text, 'light', mark)).toBe(value);
});

test.each([
  ['1,234', undefined, 'decimals or thousands'],
  ['0.305', ',', 'not a number'],
  ['0x10', '.', 'not a number'],
  ['Infinity', '.', 'not a number'],
])('the number %s with the mark %s is refused', (text, mark, message) => {
  expect(() => parseNumber(text, 'light', mark)).toThrow(message);
});

test('yes and no are read as people and programs write them', () => {
  const read = (texts) => texts.map((text) => parseYesNo(text, 'outside'));
  expect(read(['1', 'Yes', 'TRUE', '1.0', '1,00', '1E+00'])).toEqual([1, 1, 1, 1, 1, 1]);
  expect(read(['0', 'n', 'False', '0.00E+00', 'NA'])).toEqual([0, 0, 0, 0, Number.NaN]);
  for (const text of ['10', '0.5', '2']) expect(() => read([text])).toThrow('neither yes nor no');
});
