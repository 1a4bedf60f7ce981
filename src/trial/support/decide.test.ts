import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../core/random.ts';
import { Clock, HOUR, MINUTE, zoneNamed } from '../../core/time.ts';
import { readProtocol } from '../read-protocol.ts';
import { TRIAL_PROTOCOL } from '../templates/trial.ts';
import { armAt } from './arms.ts';
import { decide } from './decide.ts';
import { emptyPast, noteDecision } from './past.ts';

const TEMPLATE = readProtocol(TRIAL_PROTOCOL, 'study.yaml');
const NOON = Date.UTC(2025, 2, 20, 12);
const rulesWith = (changes) => ({
  ...TEMPLATE,
  schedules: {},
  intervention: { ...TEMPLATE.intervention, ...changes },
});
const ABOVE = rulesWith({ alerts_per_day: undefined, threshold: 0.3 });
const scored = (risk) => ({ risk, fitted: false, reasons: [] });

function situation(changes, { zone = 'UTC', ...own } = {}) {
  const person = {
    clock: new Clock(zoneNamed(zone)),
    wakes: '07:00',
    sleeps: '23:00',
    startDate: '2025-03-01',
    quitDate: '2025-03-08',
    ...own,
  };
  return {
    person,
    isStopped: false,
    pause: null,
    arm: null,
    baseline: {},
    past: emptyPast(),
    score: scored(0.3),
    model: 'm',
    ...changes,
  };
}

/** Hourly, for `days`. */
function live(rules, state, days, riskAt, seed = 1) {
  return Array.from({ length: 24 * days }, (_, hour) => {
    const time = NOON + hour * HOUR;
    const decision = decide(rules, { ...state, score: scored(riskAt(hour)) }, time, new Random(seed, time));
    noteDecision(state.past, decision);
    return decision;
  });
}

test.each([
  [null, {}],
  ['stopped', { isStopped: true }],
  ['not_in_phase', {}, { quitDate: '2025-03-21' }],
  ['asleep', {}, { zone: 'America/Los_Angeles' }],
  ['asleep', {}, { sleeps: '13:15' }],
  [null, {}, { sleeps: '13:16' }],
  [null, {}, { zone: 'Pacific/Auckland', wakes: '18:00', sleeps: '09:00' }],
  ['paused', { pause: { until: NOON + 1, why: 'busy' } }],
  ['driving', { pause: { until: NOON + 1, why: 'driving' } }],
  [null, { pause: { until: NOON, why: 'driving' } }],
  ['just_prompted', { past: { ...emptyPast(), randomised: [NOON - 118 * MINUTE] } }],
  [null, { past: { ...emptyPast(), randomised: [NOON - 2 * HOUR + 15_000] } }],
  ['daily_cap', { past: { ...emptyPast(), randomised: [2, 3, 4, 5].map((ago) => NOON - ago * HOUR) } }],
  [null, { past: { ...emptyPast(), randomised: [2, 3, 4, 6].map((ago) => NOON - ago * HOUR) } }],
  ['low_risk', { score: scored(0.29) }],
  ['control_arm', { arm: 'control' }],
])('the reason is %s for %j %j', (reason, changes, person) => {
  expect(decide(ABOVE, situation(changes, person), NOON, new Random(1))).toMatchObject({
    reason,
    available: reason === null,
    probability: reason ? 0 : 0.5,
  });
});

test('it keeps its limits, changes nothing that it is given, and availability does not depend on assignment', () => {
  const zone = fc.constantFrom('UTC', 'Europe/London', 'Asia/Kathmandu');
  const limits = fc.record({
    min_gap_minutes: fc.integer({ min: 60, max: 400 }),
    daily_cap: fc.integer({ min: 1, max: 8 }),
  });
  fc.assert(
    fc.property(fc.nat(), zone, limits, (seed, zone, availability) => {
      const riskAt = (hour) => new Random(seed, hour).uniform();
      const state = situation({}, { zone });
      const [rare, often] = [0.1, 0.9].map((probability) =>
        live(rulesWith({ availability, probability }), situation({}, { zone }), 12, riskAt, seed),
      );
      expect(rare.map(({ reason }) => reason)).toEqual(often.map(({ reason }) => reason));
      expect(often.filter(({ treated, available }) => treated && !available)).toEqual([]);
      const times = often.filter(({ available }) => available).map(({ time }) => time);
      for (const [index, time] of times.entries()) {
        if (index > 0)
          expect(time - times[index - 1]).toBeGreaterThanOrEqual((availability.min_gap_minutes - 1) * MINUTE);
        const { clock } = state.person;
        expect(times.filter((other) => clock.day(other) === clock.day(time)).length).toBeLessThanOrEqual(
          availability.daily_cap,
        );
      }
      decide(ABOVE, state, NOON, new Random(seed));
      expect(state.past).toEqual(emptyPast());
    }),
    { seed: 6, numRuns: 15 },
  );
});

test('messages come with the stated probability, from the options in use', () => {
  const rules = rulesWith({
    alerts_per_day: undefined,
    threshold: 0,
    probability: 0.3,
    options: ['delay', 'leave'],
  });
  const sent = Array.from({ length: 4000 }, (_, seed) =>
    decide(rules, situation(), NOON, new Random(seed)),
  ).filter(({ treated }) => treated);
  expect(Math.abs(sent.length - 1200)).toBeLessThan(3 * Math.sqrt(4000 * 0.3 * 0.7));
  expect(new Set(sent.map(({ option }) => option))).toEqual(new Set(['delay', 'leave']));
});

describe('a budget', () => {
  const rules = rulesWith({ alerts_per_day: 2, availability: { min_gap_minutes: 120, daily_cap: 8 } });
  const taken = (riskAt) => live(rules, situation(), 75, riskAt).filter(({ available }) => available);

  test.each([
    ['flat', () => 0.1],
    ['low', (hour) => new Random(2, hour).uniform(0, 0.01)],
    ['high', (hour) => new Random(3, hour).uniform(0.8, 1)],
  ])('holds for a %s risk', (_, riskAt) => {
    expect(Math.abs(taken(riskAt).length / 75 - 2)).toBeLessThan(0.3);
  });

  test('is mostly met for a risk that only falls, and passed by under a quarter for one that only rises', () => {
    expect(taken((hour) => 1 / (2 + hour)).length / 75).toBeGreaterThan(1);
    expect(taken((hour) => 1 - 1 / (2 + hour)).length / 75).toBeLessThan(1.25 * 2);
  });

  test('is spent on the riskiest points', () => {
    const risks = taken((hour) => new Random(4, hour).uniform())
      .slice(10)
      .map(({ risk }) => risk);
    expect(Math.min(...risks)).toBeGreaterThan(0.45);
    expect(risks.reduce((sum, own) => sum + own) / risks.length).toBeGreaterThan(0.85);
  });
});

test('arms are level after every fourth person, in an order that varies', () => {
  const blocks = Array.from({ length: 60 }, (_, block) =>
    [0, 1, 2, 3].map((place) => armAt(9, 4 * block + place)[0]),
  );
  for (const block of blocks) expect(block.toSorted().join('')).toBe('ccss');
  expect(new Set(blocks.map(String)).size).toBe(6);
});

test.each([
  ['alerts_per_day: 3', 'alerts_per_day: 3\n  threshold: 0.2', 'either threshold or alerts_per_day'],
  ['alerts_per_day: 3', 'alerts_per_day: 5', 'above availability.daily_cap'],
  [/ {2}outcome: \{.*\n/, '', 'needs an outcome'],
  ['item: smoked,', 'item: smokes,', 'no survey outcome with the item smokes'],
  ['window_minutes: 60', 'window_minutes: 180', 'windows would overlap'],
  ['survey: outcome, item: smoked', 'survey: evening, item: mood', 'a survey of its own'],
  ['controls: [risk]', 'controls: [opened]', 'opened is neither'],
  ['options: [delay,', 'options: [dally,', 'No message has the option dally'],
  [
    /options: \[delay.*/,
    'messages: [{ id: a, option: a, text: A }, { id: b, option: a, text: "{my_raeson}" }]',
    'no text item my_raeson',
  ],
  ['days: [28, 84]', 'days: [28, 90]', 'still be open'],
  ['answers: [1]', 'answers: [0]', 'not answers to mood'],
])('a protocol with %s as %j is refused', (from, to, message) => {
  expect(() => readProtocol(TRIAL_PROTOCOL.replace(from, to), 'study.yaml')).toThrow(message);
});
