import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../core/random.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { CUES } from '../../signals/risk/cues.ts';
import { chooseMessage, REST, stageOf, textOf } from './choosing.ts';
import { MESSAGE_LIBRARY } from './library.ts';
import { message, STAGES } from './messages.ts';

const LIBRARY = MESSAGE_LIBRARY.map((own) => message.parse(own));
const OWN_WORDS = { my_reason: 'For my daughter', my_plan: 'Walk the dog' };
const QUICK = { seed: 6, numRuns: 60 };

const situation = fc.record({ stage: fc.constantFrom(...STAGES), cues: fc.subarray([...CUES]) });
const baselines = fc.constantFrom({}, { my_reason: ' ' }, { my_plan: 'Tea' }, OWN_WORDS);

function shownIn(messages, situations, baseline, seed) {
  const [shown, random] = [[], new Random(seed)];
  for (const own of situations)
    shown.push(chooseMessage(messages, { ...own, baseline, recent: shown.map(({ id }) => id) }, random));
  return shown;
}

test('whatever happens, a built-in message suits its moment and does not come again soon', () => {
  const situations = fc.array(situation, { minLength: 50, maxLength: 50 });
  fc.assert(
    fc.property(situations, baselines, fc.nat(), (all, baseline, seed) => {
      const shown = shownIn(LIBRARY, all, baseline, seed);
      for (const [index, own] of shown.entries()) {
        expect(textOf(own, baseline)).toMatch(/^[^{}]+$/);
        expect(own.stages.length === 0 || own.stages.includes(all[index].stage)).toBe(true);
        expect(own.cues.length === 0 || own.cues.some((cue) => all[index].cues.includes(cue))).toBe(true);
        expect(shown.slice(Math.max(0, index - REST), index).includes(own)).toBe(false);
      }
    }),
    QUICK,
  );
});

test('a study’s few messages all take their turn, however they are shared among techniques', () => {
  const options = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: REST });
  fc.assert(
    fc.property(options, situation, fc.nat(), (all, own, seed) => {
      const messages = all.map((option, index) => message.parse({ id: `m${index}`, option, text: 'Wait.' }));
      const shown = shownIn(messages, Array(3 * all.length).fill(own), {}, seed);
      for (let from = 0; from <= 2 * all.length; from++)
        expect(new Set(shown.slice(from, from + all.length)).size).toBe(all.length);
    }),
    QUICK,
  );
});

test('techniques are drawn evenly, and within one the message for the cue comes first', () => {
  const moment = { stage: 'after_lapse', cues: ['stress'], baseline: OWN_WORDS, recent: ['breathe_stress'] };
  moment.recent.push(...Array(REST).fill('withdrawn_message'));
  const random = new Random(1);
  const chosen = Array.from({ length: 1200 }, () => chooseMessage(LIBRARY, moment, random));
  for (const option of ['delay', 'breathe', 'leave', 'plan', 'reasons', 'recover']) {
    const own = chosen.filter((one) => one.option === option);
    // 200 are expected, with a standard deviation of 13.
    expect(Math.abs(own.length - 200), option).toBeLessThan(45);
    if (['breathe', 'leave', 'plan'].includes(option))
      expect(new Set(own.map(({ id }) => id))).toEqual(new Set([`${option}_stress`]));
  }
});

test('where no message suits, one that can be read is still given', () => {
  const messages = [
    { id: 'own', option: 'reasons', text: '{my_reason}' },
    { id: 'plain', option: 'delay', text: 'Wait.', stages: ['preparing'], cues: ['alcohol'] },
  ].map((own) => message.parse(own));
  const moment = { stage: 'staying_quit', cues: [], baseline: {}, recent: ['plain'] };
  expect(chooseMessage(messages, moment, new Random(1)).id).toBe('plain');
});

test('a person’s own words are quoted as they are', () => {
  const own = message.parse({ id: 'own', option: 'reasons', text: 'Why: {my_reason}' });
  expect(textOf(own, { my_reason: ' $& {my_plan} <b> ', my_plan: 'x' })).toBe('Why: $& {my_plan} <b>');
  expect(textOf({ ...own, text: '{constructor}' }, {})).toBeUndefined();
});

test.each([
  [undefined, Infinity, 'preparing'],
  [-1, HOUR, 'preparing'],
  [0, Infinity, 'first_days'],
  [6, DAY, 'first_days'],
  [7, Infinity, 'staying_quit'],
  [30, DAY - 1, 'after_lapse'],
])('day %s, %d ms after smoking, is %s', (day, since, stage) => {
  expect(stageOf(day, since)).toBe(stage);
});

test('the built-in messages are short and distinct, and name no medicine or dose', () => {
  expect(new Set(LIBRARY.map(({ text }) => text)).size).toBe(LIBRARY.length);
  for (const { text } of LIBRARY) {
    expect(text.length).toBeLessThanOrEqual(140);
    expect(text).not.toMatch(/\b(mg|doses?|patch(es)?|gum|lozenges?|nicotine|vap(e|ing)|medic\w+)\b/i);
  }
});
