import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE } from '../../../core/time.ts';
import { applyRecord, applyRecords } from './apply.ts';

const RELEASED = { prompts: [], events: [] };
const sent = (id) => ({ id, message: 'a', opened: false, helped: null });
const STATE = { ...RELEASED, support: { pause: null, sent: [sent('one'), sent('two')], recent: ['a', 'b'] } };

const about = (action, more) =>
  fc.record({
    kind: fc.constant('support'),
    action: fc.constant(action),
    support: fc.constantFrom('one', 'two', 'gone'),
    ...more,
  });
const records = fc.array(
  fc.oneof(
    fc.record({ kind: fc.constant('pause'), time: fc.nat(), minutes: fc.nat(2), why: fc.constant('busy') }),
    about('asked', { message: fc.constantFrom('a', 'b', 'c') }),
    about('opened'),
    about('rated', { helped: fc.boolean() }),
  ),
);

test('a record of support or a pause changes nothing when applied again', () => {
  fc.assert(
    fc.property(records, (all) => {
      const twice = all.flatMap((own) => [own, own]);
      expect(applyRecords(STATE, twice, 5)).toEqual(applyRecords(STATE, all, 5));
      expect(applyRecords(applyRecords(STATE, all, 5), all, 5)).toEqual(applyRecords(STATE, all, 5));
    }),
    { seed: 6 },
  );
});

test('a state without support takes such records and stays as it is', () => {
  fc.assert(
    fc.property(records, (all) => applyRecords(RELEASED, all, 0) === RELEASED),
    { seed: 6 },
  );
});

test('a pause runs on the server’s clock, and one of no minutes ends it', () => {
  const paused = applyRecord(STATE, { kind: 'pause', time: 1000, minutes: 60, why: 'driving' }, 7);
  expect(paused.support.pause).toEqual({ until: 1007 + 60 * MINUTE, why: 'driving' });
  expect(applyRecord(paused, { kind: 'pause', time: 2000, minutes: 0, why: 'driving' }, 7)).toEqual(STATE);
});

test('the first rating stands, and only for its own message', () => {
  const rated = [false, true].map((helped) => ({ kind: 'support', action: 'rated', support: 'two', helped }));
  expect(applyRecords(STATE, rated, 0).support.sent).toMatchObject([
    { opened: false, helped: null },
    { opened: true, helped: false },
  ]);
});

test('a craving rated in a survey joins the log once, in order, and an unanswered one does not', () => {
  const scale = (id) => ({ id, type: 'scale', logs_craving: true });
  const protocol = { surveys: { urges: { items: [scale('urge'), scale('constructor')] } } };
  const state = { prompts: [], events: [{ id: 'later', time: 50 }], protocol };
  const record = { kind: 'answers', id: 'a', time: 10, survey: 'urges', answers: { urge: 4, place: 'work' } };
  expect(applyRecords(state, [record, record], 7).events).toEqual([
    { id: 'a/urge', time: 17, event: 'craving', level: 4, place: 'work', inSurvey: true },
    { id: 'later', time: 50 },
  ]);
});
