import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asPoints, trialPoints } from '../../../e2e/support/trial-points.ts';
import { mean } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { analyse } from './analysis.ts';
import { balanceOf } from './balance.ts';

const run = (rows, plan) => analyse(asPoints(rows), { moderators: [], controls: [], ...plan });
const [BINARY, CONTINUOUS] = [true, false].map((binary) => trialPoints({ seed: 1, binary, effect: -0.4 }));
const adding = (rows, name, value) => rows.map((row) => ({ ...row, [name]: value(row) }));

// With 500, chance alone puts one of four such tests outside the band about one time in eight.
test.each([
  ['wcls', 0.3],
  ['wcls', 0],
  ['emee', -0.3],
  ['emee', 0],
])(
  'in 1,000 simulated trials, the intervals of %s cover an effect of %d 93 to 97% of the time',
  (method, effect) => {
    const covered = Array.from({ length: 1000 }, (_, seed) => {
      const rows = trialPoints({ seed, binary: method === 'emee', effect, length: 25 });
      // The same estimate, without the time that a sensitivity analysis takes.
      const answered = rows.filter(({ outcome }) => !Number.isNaN(outcome));
      const [{ lower, upper }] = run(answered, { method, controls: ['last'] }).effects;
      return Number(lower <= effect && effect <= upper);
    });
    expect(mean(covered)).toBeGreaterThanOrEqual(0.93);
    expect(mean(covered)).toBeLessThanOrEqual(0.97);
  },
);

/** The inverse-probability mean of one assignment, with missing outcomes set to `fill` or left out. */
function weightedMean(rows, arm, fill = Number.NaN) {
  const own = adding(rows, 'y', ({ outcome }) => (Number.isNaN(outcome) ? fill : outcome)).filter(
    (row) => row.available && row.treated === arm && !Number.isNaN(row.y),
  );
  const weights = own.map(({ probability }) => 1 / (arm ? probability : 1 - probability));
  return mean(own.map(({ y }, i) => y * weights[i])) / mean(weights);
}

test('without covariates, the effect and each scenario compare two weighted means', () => {
  const { effects, sensitivity, assignments } = run(BINARY);
  expect(assignments.treated.mean).toBeCloseTo(weightedMean(BINARY, 1), 9);
  expect(sensitivity.scenarios.map(({ treated, untreated }) => `${treated} ${untreated}`)).toEqual([
    'null null',
    '0 0',
    '1 1',
    '0 1',
    '1 0',
  ]);
  for (const { treated, untreated, estimate } of [...sensitivity.scenarios, ...sensitivity.curve])
    expect(Math.exp(estimate)).toBeCloseTo(
      weightedMean(BINARY, 1, treated ?? undefined) / weightedMean(BINARY, 0, untreated ?? undefined),
      9,
    );
  expect(sensitivity.scenarios[0].se).toBeCloseTo(effects[0].se, 9);
  expect(run(CONTINUOUS).average.estimate).toBeCloseTo(
    weightedMean(CONTINUOUS, 1) - weightedMean(CONTINUOUS, 0),
    9,
  );
});

test('at the tipping point, p is 0.05', () => {
  const { tipping } = run(CONTINUOUS).sensitivity;
  const filled = adding(CONTINUOUS, 'outcome', ({ treated, outcome }) =>
    treated && Number.isNaN(outcome) ? tipping : outcome,
  );
  expect(run(filled).average.p).toBeCloseTo(0.05, 2);
});

test.each([true, false])('a planted moderator is found, as a number or a category (binary: %s)', (binary) => {
  const rows = adding(
    trialPoints({ seed: 2, binary, effect: 0.2, slope: -0.6, people: 200 }),
    'place',
    ({ home }) => (home ? 'home' : 'away'),
  );
  const [number, category] = ['home', 'place'].map((name) =>
    run(rows, { moderators: [name], controls: [name] }),
  );
  expect(category.effects).toEqual([number.effects[0], { ...number.effects[1], term: 'place=home' }]);
  for (const [i, planted] of [0.2, -0.6].entries())
    expect(Math.abs(number.effects[i].estimate - planted)).toBeLessThan(3 * number.effects[i].se);
  const atHome = run(rows.filter(({ home }) => home)).average.estimate;
  expect(category.moderation[0].at[1]).toMatchObject({ value: 'home', estimate: expect.closeTo(atHome, 8) });
});

test('neither the order of rows nor a covariate’s units changes the effect', () => {
  const plan = { moderators: ['time'], controls: ['time', 'last'] };
  const [, expected] = run(BINARY, plan).effects;
  const units = fc.tuple(fc.integer(), fc.integer({ min: -6, max: 9 }), fc.integer({ min: -1e6, max: 1e6 }));
  fc.assert(
    fc.property(units, ([seed, power, origin]) => {
      const rows = new Random(seed).shuffle(
        adding(BINARY, 'time', ({ time }) => (time + origin) * 10 ** power),
      );
      const [, { estimate, p }] = run(rows, plan).effects;
      expect([estimate * 10 ** power, p]).toEqual(
        [expected.estimate, expected.p].map((value) => expect.closeTo(value, 7)),
      );
    }),
    { seed: 1, numRuns: 15 },
  );
});

test.each([
  ['a copy of the outcome', ({ outcome }) => outcome || 0, 'it equals the outcome'],
  ['whether it was read', ({ treated, time }) => treated * (time % 2), 'differs by assignment'],
  [
    'the kind of message',
    ({ treated, time }) => (treated ? `kind ${time % 3}` : 'none'),
    'differs by assignment',
  ],
  ['a rating', ({ treated, time }) => (treated ? time % 5 : undefined), 'whether it is filled in'],
])('%s is refused under any name', (_, value, evidence) => {
  expect(() => run(adding(BINARY, 'x', value), { controls: ['x'] })).toThrow(evidence);
});

test('what sets the probability is not taken for something late', () => {
  expect(run(BINARY, { controls: ['probability'] }).warnings).toEqual([]);
});

test.each([
  [
    '"x" follows from "time" and "home"',
    adding(BINARY, 'x', ({ time, home }) => 3 * time - home),
    { controls: ['time', 'last', 'home', 'x'] },
  ],
  ['"x" is 7 at every', adding(BINARY, 'x', () => 7), { moderators: ['x'] }],
  ['Only 3 people can be analysed', BINARY.filter(({ person }) => person < 3), { controls: ['last'] }],
  ['One person alone', adding(CONTINUOUS, 'x', ({ person }) => Number(person === 0)), { moderators: ['x'] }],
  [
    'Only one person has "hoem"',
    adding(BINARY, 'x', ({ person }) => (person ? 'home' : 'hoem')),
    { moderators: ['x'] },
  ],
  [
    'No treated decision point has an outcome of 1',
    adding(BINARY, 'outcome', (row) => row.outcome * (1 - row.treated)),
    {},
  ],
  [
    'no finite estimate',
    adding(BINARY, 'outcome', (row) => row.outcome * row.home),
    { moderators: ['home'], controls: ['home'] },
  ],
  ['Every outcome is 2', adding(BINARY, 'outcome', () => 2), {}],
  ['emee needs outcomes of 0 or 1', CONTINUOUS, { method: 'emee' }],
  ['No decision point was available', adding(BINARY, 'available', () => 0), {}],
  ['text with 50 different values', adding(BINARY, 'x', ({ time }) => `t${time}`), { controls: ['x'] }],
])('says: %s', (message, rows, plan) => {
  expect(() => run(rows, plan)).toThrow(message);
});

test.each(['a', 'z'])(
  'a control’s category %s, of one person who never has the outcome, leaves the others’ effect',
  (name) => {
    const rows = adding(
      adding(BINARY, 'x', ({ person }) => (person ? 'm' : name)),
      'outcome',
      ({ person, outcome }) => (person ? outcome : 0),
    );
    const { estimate, se } = run(rows.filter(({ person }) => person)).average;
    expect(run(rows, { controls: ['x'] }).average).toMatchObject({
      estimate: expect.closeTo(estimate, 6),
      se: expect.closeTo(se, 6),
    });
  },
);

test('a control that marks one person barely moves the effect or its error', () => {
  const { estimate, se } = run(CONTINUOUS).average;
  const { average } = run(
    adding(CONTINUOUS, 'x', ({ person }) => Number(person === 0)),
    { controls: ['x'] },
  );
  expect(average).toMatchObject({ estimate: expect.closeTo(estimate, 2), se: expect.closeTo(se, 2) });
});

test('warns of assignments that do not fit their probabilities, and of points lacking a covariate', () => {
  const rows = adding(BINARY, 'treated', ({ treated, time }) => treated * (time % 2));
  expect(run(rows).warnings).toEqual([expect.stringContaining('not the delivery')]);
  const lacking = run(
    adding(BINARY, 'x', ({ time }) => time || undefined),
    { controls: ['x'] },
  );
  const lost = BINARY.filter((row) => row.time === 0 && row.available && !Number.isNaN(row.outcome));
  expect(lacking.warnings).toEqual([`Left out for lack of "x": ${lost.length} points with an outcome.`]);
});

test('balance is a standardised difference of means', () => {
  expect(balanceOf('x', [1, 3, 5, 4, 6, 8, undefined], [0, 0, 0, 1, 1, 1, 1])).toEqual([
    { name: 'x', means: [3, 6], difference: 1.5 },
  ]);
  expect(balanceOf('x', ['a', 'b', 'b', 'b'], [0, 0, 1, 1])).toMatchObject([
    { name: 'x=a', means: [0.5, 0] },
    { name: 'x=b', difference: 1 },
  ]);
});
