import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../e2e/support/files.ts';
import { riskStudy, riskTables } from '../../../e2e/support/risk-study.ts';
import { range } from '../../core/numbers.ts';
import { Progress } from '../../core/progress.ts';
import { HOUR, isoTime } from '../../core/time.ts';
import { labelPoints } from './examples.ts';
import { plansFor } from './folds.ts';
import { readHistories } from './history.node.ts';
import { distancesOf } from './moments.ts';
import { DAY_ONE_RULE } from './rule.ts';
import { crossFit } from './stacking.node.ts';
import { distanceOf, momentOf } from './terms.ts';
import { walk } from './timeline.ts';
import { answerTerms, countAnswers } from './vocabulary.ts';

const read = (files, options = {}) => readHistories(folderWith(files), { timezone: 'UTC', ...options }, {});
const clockTimes = (times) => Array.from(times, (time) => isoTime(time).slice(8, 16));

test('no base model that scores for a fold has seen the row’s person or the fold’s test people', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 12 }), fc.nat(12), async (folds, more) => {
      const ids = Array.from({ length: folds + more }, (_, index) => `p${index}`);
      const tested = Array.from({ length: folds }, (_, fold) =>
        ids.filter((__, index) => index % folds === fold),
      );
      const unseenBy = [];
      const trainer = {
        observations: ids.map((participant) => ({ participant, time: 0, received: 0 })),
        // Its scores name the fit that gave them.
        score: async (without, wanted) => new Float64Array(wanted.length).fill(unseenBy.push(without) - 1),
      };
      const examples = { person: [...ids.keys()], time: ids.map(() => 1) };
      const latest = await crossFit(
        { examples, people: ids.map((id) => ({ id })) },
        trainer,
        plansFor(tested),
        new Progress(),
      );
      for (const [fold, test] of tested.entries())
        for (const [row, id] of ids.entries())
          expect([...unseenBy[latest[fold % latest.length][row].value]]).toEqual(
            expect.arrayContaining([id, ...test]),
          );
      expect(unseenBy.length).toBeLessThanOrEqual(15);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('surveys are points as they arrive, unless a cigarette triggered them', async () => {
  const { people, scoredAt } = await read({
    'events.csv':
      'participant,time,event\na,2025-05-01 09:00,smoke\na,2025-05-01 10:00,craving\na,2025-05-01 12:00,smoke',
    'surveys.csv': `participant,time,received,trigger,urge
a,2025-05-01 08:00,2025-05-01 08:20,random,1
a,2025-05-01 09:01,,report,2
a,2025-05-01 10:01,,report,3
a,2025-05-01 12:02,,,4
a,2025-05-01 13:00,,,5`,
  });
  expect([scoredAt, clockTimes(people[0].points)]).toEqual(['surveys', ['01T08:20', '01T10:01', '01T13:00']]);
});

test('without decisions or surveys, the points are the waking hours of days with a record', async () => {
  const events = 'participant,time,event\na,2025-05-01 09:00,smoke';
  const { people, scoredAt } = await read({ 'events.csv': events }, { timezone: 'Europe/Berlin' });
  expect([scoredAt, people[0].points.length, clockTimes(people[0].points)[0]]).toEqual([
    'hours',
    15,
    '01T06:00',
  ]);
});

test('a label counts late and told smoking, and silence is not abstinence', async () => {
  const points = ['01 08:00', '01 09:00', '01 10:00', '01 11:00', '01 14:00', '01 23:30', '02 12:00'];
  const { people } = await read({
    'study.yaml': 'intervention: { outcome: { survey: outcome, item: smoked } }',
    'decisions.csv': `participant,time,reason\n${points.map((time) => `a,2025-05-${time},`).join('\n')}\na,2025-05-01 03:00,asleep`,
    'events.csv':
      'participant,time,received,event\na,2025-05-01 09:30,2025-05-09 12:00,lapse\na,2025-05-01 10:10,,craving\na,2025-05-01 11:00:20,,lapse',
    'surveys.csv': 'participant,time,survey,smoked\na,2025-05-01 15:00,outcome,yes',
  });
  const { time, label, flow, moments } = labelPoints(people, [[]], HOUR);
  expect(clockTimes(time)).toEqual(['01T08:00', '01T09:00', '01T10:00', '01T14:00']);
  expect([...label]).toEqual([0, 1, 0, 1]);
  expect(flow).toEqual({ points: 7, reporting: 1, silentDay: 2, events: 3 });
  expect(moments.circumstances.smoked_lately[2]).toBe(0);
});

test('training reads the same distances as a live score does', async () => {
  const { people, items } = await readHistories(
    riskStudy(riskTables({ people: 4, days: 2, streams: false })),
    { points: 'hours' },
    {},
  );
  const { moments, person, time } = labelPoints(
    people,
    people.map(() => []),
    HOUR,
  );
  const terms = [...answerTerms(items, people.map(countAnswers)), ...DAY_ONE_RULE.terms];
  const live = people.flatMap((history, who) =>
    Array.from(
      walk(
        history,
        time.filter((_, row) => person[row] === who),
      ),
      (known) =>
        terms.map((term) => distanceOf(term, momentOf(known.memory, history.subject, known.time, {}))),
    ),
  );
  expect(new Set(terms.map(({ kind }) => kind)).size).toBe(4);
  for (const [index, term] of terms.entries())
    expect([...distancesOf(term, moments, range(time.length))]).toEqual(live.map((row) => row[index]));
});

test('bookkeeping, free text and rare categories do not become terms', async () => {
  const rows = Array.from({ length: 60 }, (_, i) => {
    const place = i % 4 === 0 && i < 48 ? 'my sister’s' : ['Home', 'home', 'work'][i % 3];
    return [
      `p${i % 4}`,
      isoTime((1e6 / 2 + i) * HOUR),
      i,
      i,
      i % 5,
      i % 2 ? 'Yes' : 'no',
      place,
      `words ${i}`,
      'fine',
    ];
  });
  const { people, items } = await read({
    'study.yaml': 'surveys: { one: { items: [{ id: why, type: text }] } }',
    'surveys.csv': ['participant,time,Response ID,protocol_version,Urge,alone,place,note,why', ...rows].join(
      '\n',
    ),
  });
  const terms = answerTerms(items, people.map(countAnswers)).filter(({ kind }) => kind !== 'departure');
  expect(terms.map(({ item, category, range }) => [item, category ?? range])).toEqual([
    ['alone', [0, 1]],
    ['place', 'home'],
    ['place', 'work'],
    ['urge', [0, 4]],
  ]);
});

test('a word among an item’s numbers is named by its row, and a missing value is not', async () => {
  const rows = ['4', 'NA', 'about 3', '2', '1'].map((urge, hour) => `a,2025-05-01T1${hour}:00Z,${urge}`);
  const notes = [];
  const study = folderWith({ 'surveys.csv': ['participant,time,urge', ...rows].join('\n') });
  await readHistories(study, { timezone: 'UTC' }, { onNote: (note) => notes.push(note) });
  expect(notes).toEqual([expect.stringMatching(/1 answer to "urge" .* row 4 /)]);
});
