import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../../../core/time.ts';
import { protocolTemplate } from '../../../../trial/templates/index.ts';
import { differences } from './changes.ts';
import { dayFor } from './day.ts';
import { check, contentOf, valueIn, withValue } from './yaml.ts';

const TRIAL = protocolTemplate('trial');
const { protocol } = check(TRIAL);

test('whatever is typed into a setting reads back, and changes nothing else', () => {
  const text = '# Note\nplain: a\nfolded: >\n  b\nflow: { bare: c, quoted: "d" }\nlist: [e]\nlast: 1 # End\n';
  const paths = [['plain'], ['folded'], ['flow', 'bare'], ['flow', 'quoted'], ['list']];
  const pieces = [
    ...'\n \t#:,{}[]"\'\\-*&|>é',
    'word ',
    '007',
    'true',
    'null',
    '---',
    '\n\n',
    'long '.repeat(40),
  ];
  const typed = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.array(typed, { minLength: 1, maxLength: 3 }), (path, edits) => {
      const values = edits.map((edit) => (path[0] === 'list' ? [edit] : edit));
      const edited = values.reduce((own, value) => withValue(own, path, value), text);
      const expected = contentOf(text);
      valueIn(expected, path.slice(0, -1))[path.at(-1)] = values.at(-1);
      expect(contentOf(edited)).toEqual(expected);
      expect(edited).toMatch(/^# Note\n.*# End\n$/s);
    }),
    { numRuns: 300 },
  );
});

test('a new question is shown alone, not as a change to those after it', () => {
  const added = { id: 'first', type: 'text' };
  const found = differences(protocol, { ...protocol, baseline: [added, ...protocol.baseline] });
  expect(found.map(({ key }) => key)).toEqual(['baseline', 'baseline.first.id', 'baseline.first.type']);
});

test('a night worker’s day gains an hour when the clocks go back, and has no support before quitting', () => {
  const choice = {
    phase: 'after_quit',
    date: '2025-10-25',
    wakes: '18:00',
    sleeps: '08:00',
    zone: 'Europe/London',
  };
  const { start, end, surveys, points } = dayFor(protocol, choice);
  expect([start, end].map(isoTime)).toEqual(['2025-10-25T17:00:00Z', '2025-10-26T08:00:00Z']);
  const hourly = points.filter(({ afterSurvey }) => !afterSurvey);
  expect([surveys.length, hourly.length]).toEqual([4, 15]);
  expect(hourly.filter(({ isTooLate }) => isTooLate).map(({ due }) => isoTime(due))).toEqual([
    '2025-10-26T07:00:00Z',
  ]);
  for (const phase of ['baseline', 'quit_window'])
    expect(dayFor(protocol, { ...choice, phase })).toMatchObject({ surveys: { length: 4 }, points: [] });
});
