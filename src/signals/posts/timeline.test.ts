import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY } from '../../core/time.ts';
import { attemptsOf, stageOf } from './timeline.ts';

function signs(...posts) {
  return posts.map(([day, status, days, unit = 1, admitsRelapse], row) => ({
    admitsRelapse,
    row,
    time: day * DAY,
    status,
    stated: days === undefined ? undefined : { days, unit },
  }));
}

function summary(own) {
  const attempts = attemptsOf(own);
  return [
    stageOf(own, attempts),
    ...attempts.map(({ started, lastSeen, ending }) => [started / DAY, lastSeen / DAY, ending]),
  ];
}

test.each([
  ['only unclear posts', [[1, 'unclear']], ['unknown']],
  ['smoking with no attempt before it', [[1, 'smoking']], ['preparing']],
  ['a stated length', [[10, 'quit', 3]], ['first-days', [7, 10, undefined]]],
  [
    'a long silence',
    [
      [10, 'quit', 3],
      [200, 'unclear'],
    ],
    ['first-days', [7, 10, undefined]],
  ],
  [
    'a later length',
    [
      [10, 'quit'],
      [30, 'quit', 25],
    ],
    ['staying-quit', [5, 30, undefined]],
  ],
  [
    'a rounded length',
    [
      [1, 'quit', 1],
      [50, 'quit', 30, 30],
    ],
    ['staying-quit', [0, 50, undefined]],
  ],
  [
    'smoking after quitting',
    [
      [10, 'quit', 3],
      [20, 'smoking'],
    ],
    ['after-relapse', [7, 10, 'relapse']],
  ],
  [
    'a count that starts again',
    [
      [30, 'quit', 30],
      [45, 'quit', 2],
    ],
    ['first-days', [0, 30, 'restart'], [43, 45, undefined]],
  ],
  [
    'a count that ignores a slip',
    [
      [10, 'quit', 10],
      [20, 'smoking'],
      [40, 'quit', 40],
    ],
    ['staying-quit', [0, 10, 'relapse'], [20, 40, undefined]],
  ],
  [
    'a misread count',
    [
      [100, 'quit', 100],
      [105, 'quit', 3],
      [110, 'quit', 110],
    ],
    ['staying-quit', [0, 110, undefined]],
  ],
  [
    'a slip told of after it',
    [
      [30, 'quit', 30],
      [130, 'quit', undefined, 1, true],
    ],
    ['first-days', [0, 30, 'restart'], [130, 130, undefined]],
  ],
  ['a first post that tells of a relapse', [[1, 'smoking', undefined, 1, true]], ['after-relapse']],
])('%s', (_, posts, expected) => {
  expect(summary(signs(...posts))).toEqual(expected);
});

test('unclear posts change nothing, and attempts never overlap', () => {
  const sign = fc.tuple(
    fc.nat(300),
    fc.constantFrom('quit', 'smoking', 'unclear'),
    fc.option(fc.nat(100), { nil: undefined }),
  );
  fc.assert(
    fc.property(fc.array(sign, { maxLength: 20 }), (posts) => {
      const all = signs(...posts.toSorted((a, b) => a[0] - b[0]));
      expect(summary(all)).toEqual(summary(all.filter(({ status }) => status !== 'unclear')));
      const times = attemptsOf(all).flatMap(({ started, lastSeen, endedBy }) => [
        started,
        lastSeen,
        endedBy ?? lastSeen,
      ]);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 300 },
  );
});
