import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logit } from '../../core/numbers.ts';
import { Clock, DAY, HOUR, MINUTE, zoneNamed } from '../../core/time.ts';
import { circumstancesAt, OF_HISTORY, OF_TIME } from './circumstances.ts';
import { STREAMS } from './cues.ts';
import { byArrival, emptyMemory, remember } from './memory.ts';
import { smokingToldBy } from './outcome.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { riskAt } from './score.ts';
import { byReceipt, walk } from './timeline.ts';

const QUIT = Date.UTC(2025, 2, 28);
const NOON = QUIT + 3 * DAY + 11 * HOUR;
const clock = new Clock(zoneNamed('Europe/London'));
const subject = {
  clock,
  quitDay: QUIT / DAY,
  baseline: { cigarettes_per_day: 20, smokes_bar: 1, smokes_home: 0 },
};
const CALM = {
  urge: 1,
  stress: 1,
  motivation: 5,
  alcohol: 0,
  with_smoker: 0,
  cigarettes_at_hand: 0,
  place: 'home',
};

const survey = (time, answers, more) => ({ kind: 'survey', time, received: time, answers, ...more });
const event = (time, kind = 'lapse', more = {}) => ({
  kind: 'event',
  time,
  received: time,
  event: kind,
  ...more,
});

function memoryOf(...facts) {
  const memory = emptyMemory();
  for (const fact of facts.sort(byArrival)) remember(memory, fact, clock);
  return memory;
}

const byRule = (time, ...facts) => riskAt(undefined, memoryOf(...facts), subject, time, {});

describe('the day-one rule', () => {
  test.each([
    [{ urge: 5 }, 'urge', 2],
    [{ stress: 5 }, 'stress', 1],
    [{ motivation: 1 }, 'motivation', 1],
    [{ alcohol: 1 }, 'alcohol', 0.8],
    [{ with_smoker: 'Yes' }, 'smoker', 0.8],
    [{ cigarettes_at_hand: 1 }, 'cigarettes', 0.8],
    [{ place: 'bar' }, 'place', 0.5],
  ])('%o raises the log-odds as documented, and is the reason', (change, cue, rise) => {
    const [calm, raised] = [CALM, { ...CALM, ...change }].map((answers) =>
      byRule(NOON, survey(NOON, answers)),
    );
    expect(logit(raised.risk) - logit(calm.risk)).toBeCloseTo(rise, 9);
    expect(raised).toMatchObject({
      fitted: false,
      reasons: expect.arrayContaining([{ cue, text: expect.any(String) }]),
    });
    expect(calm.reasons.map((reason) => reason.cue)).not.toContain(cue);
  });

  test('an answer fades, and a score with nothing known still has a reason', () => {
    const later = NOON + 60 * DAY;
    const unknown = byRule(later, survey(NOON, {}));
    expect(byRule(later, survey(NOON, { urge: 5 })).risk).toBeCloseTo(unknown.risk, 9);
    expect(unknown.reasons).toHaveLength(1);
  });

  test('it learns a person’s usual hour, by their own clock across a clock change', () => {
    const atEight = Array.from({ length: 10 }, (_, day) =>
      event(clock.instant(QUIT - (day + 1) * DAY + 20.5 * HOUR), 'smoke'),
    );
    const [usual, other] = [20, 15].map((hour) =>
      byRule(clock.instant(QUIT + 5 * DAY + hour * HOUR), ...atEight),
    );
    expect(usual.risk).toBeGreaterThan(2 * other.risk);
    expect(usual.reasons[0].cue).toBe('usual_time');
  });
});

test('a reason never says the opposite of an answer', () => {
  const terms = [{ kind: 'answer', item: 'urge', range: [1, 5], centre: 3, weight: -1 }];
  const { reasons } = riskAt(
    { horizon: HOUR, intercept: 0, terms },
    memoryOf(survey(NOON, { urge: 1 })),
    subject,
    NOON,
    {},
  );
  expect(reasons).toEqual([
    { cue: 'other', text: 'Answers like yours about “urge” often come before smoking.' },
  ]);
});

describe('memory', () => {
  const ownRate = (...facts) => circumstancesAt(memoryOf(...facts), subject, QUIT + 9 * DAY).own_rate;

  test('days with answers and no lapse lower a person’s rate, and silent days do not', () => {
    const answered = Array.from({ length: 8 }, (_, day) => survey(QUIT + day * DAY + 12 * HOUR, {}));
    expect(ownRate()).toBe(Math.log(0.5));
    expect(ownRate(...answered)).toBeLessThan(Math.log(0.2));
    expect(ownRate(event(QUIT - HOUR, 'smoke'))).toBe(ownRate());
  });

  test('a back-dated record does not displace a newer one', () => {
    const late = { received: NOON + HOUR };
    const memory = memoryOf(
      event(NOON),
      event(NOON - DAY, 'lapse', late),
      survey(NOON, { urge: 2 }),
      survey(NOON - DAY, { urge: 5 }, late),
    );
    expect([memory.lastSmoked, memory.answers.urge.value]).toEqual([NOON, 2]);
  });

  test('an outcome survey tells of smoking that was not logged, and does not double what was', () => {
    const outcome = { survey: 'outcome', item: 'smoked', window_minutes: 60 };
    const told = smokingToldBy(survey(NOON, { smoked: 1 }, { survey: 'outcome' }), outcome);
    expect(memoryOf(...told).smoked).toEqual([NOON - 30 * MINUTE]);
    expect(memoryOf(...told, event(NOON - 50 * MINUTE)).smoked).toEqual([NOON - 50 * MINUTE]);
    const late = survey(NOON, { smoked: 1 }, { survey: 'outcome', prompt: `outcome:${NOON - 2 * HOUR}` });
    expect(smokingToldBy(late, outcome)).toMatchObject([
      { time: NOON - 1.5 * HOUR, within: [NOON - 2 * HOUR, NOON - HOUR] },
    ]);
    expect(smokingToldBy(survey(NOON, { smoked: 0 }, { survey: 'outcome' }), outcome)).toEqual([]);
    expect(
      smokingToldBy(survey(NOON, { urge: 5 }, { survey: 'outcome' }), { ...outcome, item: 'urge' }),
    ).toEqual([]);
  });

  test('it stays small, and holds nothing that was typed', () => {
    const year = Array.from({ length: 4000 }, (_, i) => [
      event(QUIT + 2 * i * HOUR),
      survey(QUIT + 2 * i * HOUR, { ...CALM, note: `wombat ${i}` }),
    ]);
    const text = JSON.stringify(memoryOf(...year.flat()));
    expect(text.length).toBeLessThan(2000);
    expect(text).not.toMatch(/wombat|home/);
  });
});

describe('for any records', () => {
  const everything = {
    ...DAY_ONE_RULE,
    terms: [
      ...DAY_ONE_RULE.terms,
      ...[...OF_TIME, ...OF_HISTORY].map((name) => ({
        kind: 'circumstance',
        name,
        centre: 0.1,
        weight: 0.2,
      })),
      ...STREAMS.map((name) => ({ kind: 'stream', name, range: [-9, 9], centre: -1, weight: 0.2 })),
      { kind: 'departure', item: 'urge', range: [1, 5], centre: 3, weight: 0.2 },
      { kind: 'category', item: 'place', category: 'bar', centre: 0.3, weight: 0.2 },
    ],
  };
  const content = fc.oneof(
    fc.record({ kind: fc.constant('event'), event: fc.constantFrom('smoke', 'lapse', 'craving') }),
    fc.record({
      kind: fc.constant('survey'),
      answers: fc.record({
        urge: fc.oneof(fc.integer({ min: -9, max: 9 }), fc.string()),
        place: fc.constantFrom('bar', 'home', undefined),
      }),
    }),
    fc.record({ source: fc.constantFrom(...STREAMS), value: fc.double({ min: 0, max: 1, noNaN: true }) }),
  );
  const arriving = (min, max) =>
    fc.array(
      fc
        .tuple(content, fc.integer({ min, max }), fc.nat(2 * DAY))
        .map(([own, received, delay]) => ({ ...own, received, time: received - delay })),
    );
  const scoreAt = (scorer, records, times) => {
    const facts = records.filter((own) => own.kind).sort(byArrival);
    const scores = records.filter((own) => own.source).sort(byReceipt);
    return Array.from(walk({ subject, facts, scores }, times), ({ time, memory, latest }) =>
      riskAt(scorer, JSON.parse(JSON.stringify(memory)), subject, time, latest),
    );
  };

  test('nothing received after a time changes the score at it, and every score is a probability with a reason', () => {
    const [past, future] = [arriving(QUIT - 3 * DAY, NOON), arriving(NOON + 1, NOON + DAY)];
    fc.assert(
      fc.property(past, future, fc.constantFrom(everything, undefined), (known, later, scorer) => {
        const [score] = scoreAt(scorer, known, [NOON]);
        expect(scoreAt(scorer, [...later, ...known], [QUIT, NOON, NOON + DAY])[1]).toEqual(score);
        expect(score.risk > 0 && score.risk < 1 && score.reasons.length > 0).toBe(true);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
