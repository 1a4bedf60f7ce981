import { expect, test } from 'vitest';
import { Clock, DAY, HOUR, zoneNamed } from '../../core/time.ts';
import { differenceOf, shareOf } from './proportions.ts';
import { statusAt } from './status.ts';
import { summariseAbstinence } from './summary.ts';

const SCHEDULE = { days: [28, 84], open_days: 7, grace_days: 14, carbon_monoxide_ppm: 10 };
const QUIT = 20_000;
const on = (day, hour = 12) => (QUIT + day) * DAY + hour * HOUR;
const answer = (day, week = 0, sinceGrace = 0, prompt = '') => ({ time: on(day), prompt, week, sinceGrace });
const reading = (day, ppm) => ({ time: on(day), ppm });
const person = (own) => ({
  quitDay: QUIT,
  clock: new Clock(() => 0),
  answers: [answer(84)],
  smoked: [],
  readings: [],
  ...own,
});

test('intervals are those of Newcombe’s worked examples (Statistics in Medicine, 1998)', () => {
  const rounded = ({ lower, upper }) => [lower, upper].map((end) => Number(end.toFixed(4)));
  expect(rounded(shareOf(81, 263))).toEqual([0.2553, 0.3662]);
  expect(rounded(shareOf(0, 20))).toEqual([0, 0.1611]);
  expect(rounded(differenceOf(shareOf(56, 70), shareOf(48, 80)))).toEqual([0.0524, 0.3339]);
  expect(rounded(differenceOf(shareOf(5, 56), shareOf(0, 29)))).toEqual([-0.0381, 0.1926]);
});

test.each([
  ['an empty log and no answer', { answers: [] }, 'missing missing'],
  ['their word', {}, 'abstinent abstinent'],
  ['a question left out', { answers: [answer(84, 0, Number.NaN)] }, 'abstinent missing'],
  ['smoking earlier, admitted now', { answers: [answer(84, 0, 1)] }, 'abstinent smoking'],
  ['smoking this week but "not since"', { answers: [answer(84, 1, 0)] }, 'smoking contradicted'],
  [
    'smoking admitted at an earlier follow-up',
    { answers: [answer(28, 0, 1), answer(84)] },
    'abstinent contradicted',
  ],
  ['a lapse on the last day of grace', { smoked: [on(13, 23)] }, 'abstinent abstinent'],
  ['a lapse on the day after', { smoked: [on(14, 0)] }, 'abstinent contradicted'],
  [
    'that lapse, where it is still the day before',
    { smoked: [on(14, 0)], clock: new Clock(zoneNamed('America/Denver')) },
    'abstinent abstinent',
  ],
  ['a lapse within the week', { smoked: [on(77, 13)] }, 'contradicted contradicted'],
  ['a lapse after answering', { smoked: [on(85)] }, 'abstinent abstinent'],
  ['an answer on the last open day', { answers: [answer(90)] }, 'abstinent abstinent'],
  ['answers too early and too late', { answers: [answer(83), answer(91)] }, 'missing missing'],
  ['a late answer to the prompt', { answers: [answer(91, 0, 0, 'follow_up:day84')] }, 'abstinent abstinent'],
  ['a second, better answer', { answers: [answer(86), answer(85, 1, 1)] }, 'smoking smoking'],
  ['a reading at the cut-off', { readings: [reading(86, 10)] }, 'contradicted contradicted'],
  ['a high reading a month before', { readings: [reading(50, 25)] }, 'abstinent contradicted'],
])('%s', (_, own, expected) => {
  const statuses = ['pointPrevalence', 'prolonged'].map((measure) =>
    statusAt(84, person(own), SCHEDULE, { measure }),
  );
  expect(statuses.join(' ')).toBe(expected);
});

test('verifying takes a low reading within a week, and logs can be ignored', () => {
  const status = (own, criteria) =>
    statusAt(84, person(own), SCHEDULE, { measure: 'prolonged', ...criteria });
  expect(status({ readings: [reading(90, 9)] }, { verified: true })).toBe('abstinent');
  expect(status({ readings: [reading(92, 2)] }, { verified: true })).toBe('unverified');
  expect(status({ smoked: [on(80)] }, { ignoreLogs: true })).toBe('abstinent');
});

test('the denominator is everyone due, and each person is counted once', () => {
  const silent = (arm, more) => person({ arm, answers: [], ...more });
  const people = [
    person({ arm: 'support' }),
    silent('support', { withdrawn: true }),
    silent('support', { quitDay: QUIT + 16 }),
    silent('support', { quitDay: QUIT + 17, withdrawn: true }),
    silent('control'),
    person({}),
    silent('control', { quitDay: undefined }),
  ];
  const { followUps, warnings } = summariseAbstinence(people, { ...SCHEDULE, days: [7, 84] }, on(100));
  expect(followUps[0].rates.map(({ measure }) => measure)).toEqual(['pointPrevalence']);
  expect(followUps[1].flow).toEqual([
    { arm: 'control', notYetDue: 0, due: 1, answered: 0, withdrawn: 0, stillOpen: 0, lost: 1 },
    { arm: 'support', notYetDue: 1, due: 3, answered: 1, withdrawn: 1, stillOpen: 1, lost: 0 },
  ]);
  expect(followUps[1].rates[0].differences).toMatchObject([
    { arm: 'support', against: 'control', estimate: 1 / 3 },
  ]);
  expect(warnings.join()).toMatch(/quit date: 1 person.*an arm: 1 person.*Day 84 is not final: 1 person/);
});

test('a question that the study did not ask gives no rate', () => {
  const { followUps, warnings } = summariseAbstinence(
    [person({ answers: [answer(84, 0, Number.NaN)] })],
    SCHEDULE,
    on(100),
  );
  expect(followUps[1].rates).toMatchObject([{ measure: 'pointPrevalence' }]);
  expect(warnings).toEqual([expect.stringContaining('Nobody answered smoked_since_grace')]);
});
