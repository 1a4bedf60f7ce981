import { expect, test } from 'vitest';
import { pairwiseAuc } from '../../e2e/support/numbers.ts';
import { range, sigmoid, take } from '../core/numbers.ts';
import { Progress } from '../core/progress.ts';
import { Random } from '../core/random.ts';
import { thresholdForBudget } from './calibration.ts';
import { crossValidate } from './cross-validate.ts';
import { fitModels } from './fitting.ts';
import { groupedFolds } from './splits.ts';
import { summarise } from './summary.ts';
import { verdictOn } from './verdict.ts';

const recipe = { innerFolds: 3, negativesPerPositive: 2, alertsPerDay: 4 };

/** People of 100 rows a day, whose true log-odds are their own level plus `signal`. */
function world({ people = 12, each = 3000, levels = 0, seed = 1 } = {}) {
  const random = new Random(seed);
  const rows = range(people * each);
  const person = rows.map((row) => row / each);
  const level = Array.from({ length: people }, () => random.normal(-3.5, levels));
  const [signal, noise, more] = [0, 1, 2].map(() => Float64Array.from(rows, () => random.normal()));
  const label = Uint8Array.from(rows, (row) => random.chance(sigmoid(level[person[row]] + signal[row])));
  const examples = {
    person,
    label,
    time: Float64Array.from(rows),
    personDay: rows.map((row) => row / 100),
    event: rows,
  };
  return {
    rows,
    examples,
    signal,
    noise,
    more,
    level: take(level, person),
    fitting: { examples, recipe, progress: new Progress(), seed },
  };
}

function fixedLearner(name, scores, requests = []) {
  const fit = async (request) => {
    requests.push(request);
    return {
      heldOut: take(scores, request.heldOut),
      target: take(scores, request.target),
      rounds: 2 * requests.length,
    };
  };
  return { name, cost: { train: 1, score: 1 }, fit };
}

const alone = (name, scores) => ({ name, members: [fixedLearner(name, scores)] });

async function evaluated({ rows, examples, fitting }, models) {
  const predictions = await crossValidate(
    models,
    groupedFolds(rows, examples.person, examples.label, 3, new Random(1)),
    fitting,
  );
  return {
    predictions,
    summary: summarise(examples, predictions, { rows, baselines: ['baseline'], seed: 1 }),
  };
}

test('inner fits hold people out, and the final fit takes their mean number of rounds', async () => {
  const { rows, examples, signal, fitting } = world({ each: 300 });
  const requests = [];
  const member = fixedLearner('a', signal, requests);
  await fitModels(
    [
      { name: 'a', members: [member] },
      { name: 'b', members: [member] },
    ],
    rows.subarray(0, 2700),
    rows.subarray(2700),
    fitting,
  );
  expect(requests.map(({ rounds, target }) => [rounds, target.length])).toEqual([
    [undefined, 0],
    [undefined, 0],
    [undefined, 0],
    [4, 900],
  ]);
  for (const { train, heldOut } of requests) {
    const trained = new Set(take(examples.person, train));
    expect([...take(examples.person, heldOut)].some((person) => trained.has(person))).toBe(false);
    expect(Math.max(...train, ...heldOut)).toBeLessThan(2700);
  }
});

test('calibration recovers the true risk despite sampling, drops a misleading member and keeps the budget', async () => {
  const made = world();
  const members = [
    fixedLearner(
      'overconfident',
      made.signal.map((x) => 4 * x + 7),
    ),
    fixedLearner(
      'backwards',
      made.signal.map((x, i) => made.noise[i] - x).map((x, i) => x - made.examples.label[i]),
    ),
  ];
  const { predictions, summary } = await evaluated(made, [
    { name: 'blend', members },
    alone('baseline', made.noise),
  ]);
  const { risk } = predictions.models.get('blend');
  const error =
    risk.reduce((total, own, i) => total + Math.abs(own - sigmoid(made.signal[i] - 3.5)), 0) / risk.length;
  expect(error).toBeLessThan(0.004);
  expect(Math.abs(summary.models.blend.calibrationSlope - 1)).toBeLessThan(0.1);
  expect(Math.abs(summary.models.blend.alertsPerDay - 4)).toBeLessThan(0.6);
  expect(summary.models.blend.auc).toBeCloseTo(pairwiseAuc(risk, made.examples.label), 12);
});

test('tied scores stay under the budget together', () => {
  expect(thresholdForBudget(Float64Array.of(0.2, 0.8, 0.4, 0.4), [1, 1, 1, 1], 2)).toBeCloseTo(0.6);
  expect(thresholdForBudget(Float64Array.of(0.2, 0.2), [1, 1], 1)).toBeGreaterThan(0.2);
});

test.each([
  ['a real signal', (made) => made.signal, 12, 'The model beats chance.'],
  ['noise', (made) => made.more, 12, 'The model does not beat chance.'],
  [
    'telling heavy smokers from light ones',
    (made) => made.level,
    12,
    'The model does not clearly beat chance.',
  ],
  [
    'a real signal in four people',
    (made) => made.signal,
    4,
    'Too few people to tell whether the model beats the baselines: that takes at least 5 with events.',
  ],
])('the verdict on %s', async (_, scores, people, headline) => {
  const made = world({ people, each: 1000, levels: 1 });
  const { summary } = await evaluated(made, [alone('model', scores(made)), alone('baseline', made.noise)]);
  expect(verdictOn(summary, 'model', 'the model', { baseline: 'chance' }).headline).toBe(headline);
});

test('a baseline below chance gives noise no win', async () => {
  const made = world({ each: 1000 });
  const { summary } = await evaluated(made, [
    alone('model', made.noise),
    alone(
      'baseline',
      made.signal.map((x) => -x),
    ),
  ]);
  expect(summary.baselines.baseline.auc).toBeLessThan(0.45);
  expect(summary.comparisons[0].outcome).toBe('does-not-beat');
});

test('intervals cover the true AUC about as often as they claim', async () => {
  let covered = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const { rows, examples, noise } = world({ people: 30, each: 100, seed });
    const predictions = {
      fold: rows.map(() => 0),
      training: [],
      models: new Map([['noise', { risk: noise.map(sigmoid), thresholds: [0.5] }]]),
    };
    const [low, high] = summarise(examples, predictions, { rows, baselines: [], seed }).models.noise
      .aucInterval;
    covered += Number(low < 0.5 && high > 0.5);
    expect(high - low).toBeLessThan(0.2);
  }
  expect(covered).toBeGreaterThanOrEqual(53);
});
