import { expect, test } from 'vitest';
import { resample } from '../../../e2e/support/windows.ts';
import { Clock, DAY, isoTime, MINUTE, zoneNamed } from '../../core/time.ts';
import { labelWindows } from './labels.ts';

const at = (text) => Date.parse(`2024-05-${text}Z`);
const HONEST = { rule: 'ahead', gapMs: MINUTE, horizonMs: 5 * MINUTE, quitWindowDays: 2 };
const { windows } = resample(
  Array.from({ length: 6 * 1440 }, (_, minute) => ({ time: at('01T00:00') + minute * MINUTE, light: 1 })),
);

function labelled(events, person = {}, labelling = HONEST) {
  const reports = events.map(([time, event = 'smoke', level, received = time]) => ({
    time: at(time),
    event,
    level,
    received: at(received),
  }));
  const result = labelWindows(
    windows,
    [{ clock: new Clock(() => 0), events: reports, answers: [], smokingPhotos: [], ...person }],
    labelling,
  );
  const ends = (rows) => Array.from(rows, (row) => isoTime(windows.end[row]).slice(8, 16));
  return {
    ...result,
    kept: ends(result.rows),
    positive: ends(result.rows.filter((row) => result.label[row])),
  };
}

test.each([
  ['01T12:01:00', '01T12:00'],
  ['01T12:05:59', '01T12:00'],
  ['01T12:06:00', '01T12:05'],
])('a report at %s is foretold by the window that ends at %s', (time, end) => {
  expect(labelled([[time]]).positive).toEqual([end]);
});

test('a window with any report in the minute after it is left out', () => {
  const { kept, excluded } = labelled([['01T12:00:30', 'craving', 1]]);
  expect([kept.includes('01T12:00'), kept.includes('01T12:05'), excluded.reportInGap]).toEqual([
    false,
    true,
    1,
  ]);
});

test('a photo of smoking with no event is not a negative', () => {
  const { kept, excluded } = labelled([['01T09:02']], { smokingPhotos: [at('01T12:02'), at('01T09:02')] });
  expect([kept.includes('01T12:00'), kept.includes('01T09:00'), excluded.smokingPhoto]).toEqual([
    false,
    true,
    1,
  ]);
});

test('gap and horizon are settings', () => {
  expect(
    labelled([['01T12:07']], {}, { ...HONEST, gapMs: 3 * MINUTE, horizonMs: 10 * MINUTE }).positive,
  ).toEqual(['01T11:55', '01T12:00']);
});

test('the paper labels the report’s own slot and keeps silent days', () => {
  const { positive, kept } = labelled([['01T12:01']], {}, { ...HONEST, rule: 'own-slot' });
  expect([positive, kept.length]).toEqual([['01T12:05'], windows.count]);
});

test('negatives come only from local days with a report or an answer', () => {
  const { kept } = labelled([], {
    answers: [at('03T02:00')],
    clock: new Clock(zoneNamed('America/New_York')),
  });
  expect([kept[0], kept.at(-1), kept.length]).toEqual(['02T04:00', '03T03:50', 287]);
});

test('smoking counts before quitting, lapses and high cravings after, and the quit window not at all', () => {
  const events = [
    ['02T09:02'],
    ['02T10:02', 'craving', 5],
    ['03T09:02'],
    ['04T23:02'],
    ['05T09:02'],
    ['05T10:02', 'lapse'],
    ['05T11:02', 'craving', 3],
    ['05T12:02', 'craving', 4],
    ['05T13:02', 'craving'],
  ];
  const { positive, kept, phase, label, rows } = labelled(events, { quitDay: at('05T00:00') / DAY });
  expect(positive).toEqual(['02T09:00', '05T09:00', '05T10:00', '05T12:00', '05T13:00']);
  expect([...rows.filter((row) => label[row]).map((row) => phase[row])]).toEqual([0, 1, 1, 1, 1]);
  expect(kept.filter((end) => /^0[34]/.test(end))).toEqual([]);
});

test('a back-dated report is known only from when it was received', () => {
  const { eventsSoFar, knownAt, label } = labelled([['01T09:02', 'smoke', undefined, '01T18:02']]);
  expect(windows.end[eventsSoFar.indexOf(1)]).toBe(at('01T18:05'));
  expect(knownAt[label.indexOf(1)]).toBe(at('01T18:02'));
});
