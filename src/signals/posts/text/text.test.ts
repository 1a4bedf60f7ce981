import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasShared, read, SHARED } from '../../../../e2e/support/files.ts';
import { abstinenceOf } from './abstinence.ts';
import { SMOKING_LEXICON } from './lexicon.ts';
import { Marker } from './marks.ts';
import { stem } from './porter.ts';
import { Dictionary } from './tokens.ts';

function reading(text, lexicon = {}) {
  const dictionary = new Dictionary();
  const [title, body] = text.includes(' | ') ? text.split(' | ') : ['', text];
  const tokens = Int32Array.from(dictionary.tokenise(title, body));
  const marker = new Marker(dictionary.words, { ...SMOKING_LEXICON, ...lexicon });
  const marks = marker.marks(tokens);
  const words = Array.from(tokens.subarray(1), (token) => dictionary.words[token]).join(' ');
  return { words, marks, days: abstinenceOf(marker, tokens, marks)?.days };
}

describe('the stemmer', () => {
  test('gives the stems in Porter’s paper', () => {
    const words =
      'caresses ponies agreed hopping filing happy relational generalizations oscillators controlling';
    expect(words.split(' ').map(stem).join(' ')).toBe(
      'caress poni agre hop file happi relat gener oscil control',
    );
  });

  test.skipIf(!hasShared)('matches Snowball’s on all of its vocabulary', () => {
    const [words, stems] = ['voc.txt', 'output.txt'].map((name) =>
      read(join(SHARED, 'reference/porter'), name).split('\n'),
    );
    expect(words.length).toBeGreaterThan(30_000);
    expect(words.filter((word, i) => stem(word) !== stems[i])).toEqual([]);
  });
});

test.each([
  ['', ''],
  ['I HAVEN’T smoked', "i haven't smoked"],
  ['free🎉🎉 👍🏽 ❤️', 'free 🎉 🎉 👍 🏽 ❤'],
  [
    '<p>Day&nbsp;3 <b>done</b> <img class="emoji" alt=":tada:"></p><script>alert(1)</script>',
    'day 3 done : tada :',
  ],
  ['Tom &amp;amp; me &lt;3', 'tom & me < 3'],
  ['x<y and 3 > 2', 'x < y and 3 > 2'],
  ['&gt; I am on day 50\nWell done', 'well done'],
  ['<aside class="quote"><blockquote><p>Day 50</p></blockquote></aside><p>Well done</p>', 'well done'],
  ['Thanks @mary_85 and u/Bob, see https://example.org/a?b', 'thanks @ and @ , see link'],
  ['Не курю 5 дней', 'не курю 5 дней'],
])('%j is read as %j', (text, words) => {
  expect(reading(text).words).toBe(words);
});

test.each([
  ['5 days', 5],
  ['day 14', 14],
  ['Day #2', 2],
  ['eight hrs', 1 / 3],
  ['first month', 30.4375],
  ['week 3', 21],
  ['DOF 145', 145],
  ['145 DOF', 145],
  ['twenty-one days', 21],
  ['a hundred and five days', 105],
  ['1,000 days', 1000],
  ['1.5 weeks', 10.5],
  ['half a year', 182.625],
  ['two and a half days', 2.5],
  ['5th day', 5],
  ['2 weeks, 3 days and 12 hours', 17.5],
])('%j is one span of %d days', (text, days) => {
  expect(reading(text).marks).toEqual([
    expect.objectContaining({ kind: 'span', days: expect.closeTo(days, 6) }),
  ]);
});

describe('the length of abstinence', () => {
  test.each([
    ['3 weeks today', 21],
    ['As of today, I haven’t smoked for 32 days!', 32],
    ['Day 14 for me!', 14],
    ['DOF 145', 145],
    ['14 Days of Freedom!', 14],
    ['I quit 3 months ago.', 91.3125],
    ['It has been 41 days since my last smoke', 41],
    ['Smoked for 20 years, quit 5 days ago', 5],
    ['After 30 years of smoking I am 10 days smoke-free', 10],
    ['Congrats on your 50 days! I am on day 12 myself.', 12],
    ['I relapsed last week but now I am 2 days clean', 2],
    ['I stopped yesterday', 1],
    ["I've been quit for 2 weeks", 14],
    ['eight hrs without a cigarette', 1 / 3],
    ['Almost caved at 6 days clean', 6],
    ['Day 9 | I quit 2 years ago too, for a while.', 9],
    ['One year! | ', 365.25],
    ['Thank you all, 30 days smoke free!', 30],
    ["I never thought I'd reach 100 days smoke free", 100],
    ['>100 days smoke free!', 100],
    ['1 1/2 years smoke free', 547.875],
    ["I'm forty and two days smoke free", 2],
    ['I relapsed last night. Day 1 again.', 1],
    ['First year smoke free starts today', 1],
    ['Cravings last <a minute now. I am 40 days smoke free and saved >$300', 40],
    ['I smoked a pack a day for 15 years. Today is day 4.', 4],
  ])('in %j is %d days', (text, days) => {
    expect(reading(text).days).toBeCloseTo(days, 6);
  });

  test.each([
    'smoked for 20 years',
    'congrats on your 50 days',
    'Congratulations on 200 days of freedom!',
    'Congrats to Mary for 50 days!',
    '50 days, well done!',
    'My husband quit 2 years ago',
    'You are 3 weeks smoke free',
    'I am 35 years old',
    'I smoke 20 a day',
    'One day at a time',
    'Quitting after 20 years',
    '20 years of smoking | ',
    'I relapsed after 7 months clean',
    'I was 6 months smoke free last year',
    'My longest was 3 weeks without smoking',
    'I will quit in 3 days',
    'My quit date is in 2 weeks',
    'I hope to be 1 year smoke free by then',
    'I quit for 3 months in 2019',
    'I started smoking 10 years ago',
    'The first 3 days are the worst',
    'Day 3 was the hardest for me',
    'Walked 30 minutes today without coughing',
    'I spent 4 days in ICU',
    "I'm 3 months pregnant",
    "It's been two weeks since my dad died",
    'I am on day 5 of Chantix',
    'I quit my job 3 weeks ago',
    '2 years sober from alcohol',
    'Tom has been smoke free for 2 years',
    "100 days! That's amazing, so proud of you!",
    '3 days until my quit date',
    'I made it 5 days last year',
    '6m 2d',
    '[quote="bob"]I am 50 days smoke free[/quote] Nice',
  ])('is not in %j', (text) => {
    expect(reading(text).days).toBeUndefined();
  });

  test('follows another addiction’s lexicon', () => {
    const alcohol = { using: ['drink', 'drinking', 'drank'], day_counters: ['af'] };
    const texts = ['No drink for 12 days', 'AF 30', 'I drank for 9 years today'];
    expect(texts.map((text) => reading(text, alcohol).days)).toEqual([12, 30, undefined]);
    expect(texts.slice(0, 2).map((text) => reading(text).days)).toEqual([undefined, undefined]);
  });
});
