import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../../e2e/support/files.ts';
import { jsonLines, post } from '../../../../e2e/support/posts.ts';
import { Random } from '../../../core/random.ts';
import { valueAt } from '../../../learners/sparse/rows.ts';
import { batchOf } from '../community.ts';
import { loadCommunity } from '../load.node.ts';
import { SMOKING_LEXICON as lexicon } from '../text/lexicon.ts';
import { FEATURE_SETS } from './sets.ts';

async function communityOf(posts, retrospective = false, more = {}) {
  const folder = folderWith({ 'posts.jsonl': jsonLines(posts), ...more });
  return (await loadCommunity(folder, { lexicon, retrospective }, {})).community;
}

function learn(set, community, minAuthors = 1) {
  const train = community.order.filter((row) => community.label[row] >= 0);
  return FEATURE_SETS[set].fit({ community, train, minAuthors, random: new Random(1) });
}

/** By the post's id. */
function features(set, community, saved = learn(set, community)) {
  const rows = FEATURE_SETS[set].open(saved, community)(batchOf(community, community.order));
  const dense = (i) => Array.from({ length: rows.columns }, (_, column) => valueAt(rows, i, column));
  return Object.fromEntries(Array.from(community.order, (row, i) => [community.ids[row], dense(i)]));
}

const THREADS = [
  post('a', 'a', 'ann', 0, 'I quit my smoking 5 days ago, DOF 5', 'quit'),
  post('a1', 'a', 'bob', 1, 'Congrats, congrats! Day 14 here'),
  post('a2', 'a', '[deleted]', 2, 'congrats'),
  post('a3', 'a', null, 3, 'luck'),
  post('a4', 'a', 'ann', 5, 'Thanks'),
  post('b', 'b', 'bob', 48, 'The smokes', 'smoking'),
  { ...post('b1', 'b', 'ann', 50, 'luck'), parent: 'gone' },
];

test('unigrams are stems without stop words', async () => {
  const community = await communityOf(THREADS);
  expect(learn('unigrams', community)).toEqual(['5', 'ago', 'dai', 'dof', 'quit', 'smoke']);
  expect(features('unigrams', community)).toMatchObject({ a: [2, 1, 1, 1, 1, 1], b: [0, 0, 0, 0, 0, 1] });
});

test('domain features count the first person, both kinds of span, and community terms', async () => {
  expect(features('domain', await communityOf(THREADS))).toMatchObject({ a: [2, 2, 0, 1], a1: [0, 0, 1, 0] });
});

test('author features are as of the post, and deleted authors share no history', async () => {
  const community = await communityOf(THREADS, false, {
    'authors.csv': 'author,joined\nann,2024-12-30\n',
    'visits.csv': 'author,time\nann,2024-12-31T00:00Z\nann,2025-01-02T00:00Z\nann,2025-03-01T00:00Z\n',
  });
  expect(features('author', community)).toMatchObject({
    a: [2, 0, 1],
    b1: [98 / 24, 2, 2],
    b: [47 / 24, 1, 0],
    a3: [0, 0, 0],
  });
});

test('thread features describe the thread so far, or in retrospect all of it', async () => {
  const [live, later] = await Promise.all([false, true].map((mode) => communityOf(THREADS, mode)));
  expect(features('thread', live)).toMatchObject({
    a: [0, 9, 0, 0, 1],
    a3: [1, 1, 3, 3, 4],
    a4: [1, 1, 5, 4, 4],
    b1: [1, 1, 2, 1, 2],
  });
  expect(features('thread', later)).toMatchObject({ a: [0, 9, 5, 4, 4], a3: [1, 1, 5, 4, 4] });
});

test('neighbours’ stems are ranked by information gain and weighted by the between-class ratio', async () => {
  const community = await communityOf(THREADS, true);
  const saved = learn('neighbours', community);
  // Four neighbours of the positive post, one of the negative; half a use is added to each count.
  expect(saved.slice(0, 2)).toEqual([
    { stem: 'luck', ratio: 1.5 / 4 / 1.5 },
    { stem: 'congrat', ratio: 3.5 / 4 / 0.5 },
  ]);
  const { a, a1 } = features('neighbours', community);
  expect([a.slice(0, 2), a1.slice(0, 2)]).toEqual([
    [0.25, 3 * 1.75],
    [0.25, 1.75],
  ]);
});

test('no word is learned from few authors, from deleted ones alone, or that is an author’s name', async () => {
  const posts = ['ann', 'bob', 'marigold', null, null, null].map((author, i) =>
    post(
      `p${i}`,
      `p${i}`,
      author,
      i,
      `hello marigold ${author ? '' : 'zanzibar'} ${i < 2 ? 'quetzal' : ''}`,
      'quit',
    ),
  );
  const community = await communityOf(posts);
  for (const set of ['unigrams', 'grams', 'doc2vec']) {
    const saved = JSON.stringify(learn(set, community, 3));
    expect(saved).toContain('hello');
    expect(saved).not.toMatch(/mari|gold|zanz|quet/);
  }
});

test('no feature of a post changes with what came after it, or with the order of the file', async () => {
  const fields = fc.tuple(
    fc.nat(2),
    fc.constantFrom('ann', 'bob', null),
    fc.nat(6),
    fc.constantFrom('luck', 'congrats', 'day 3'),
  );
  const saved = [
    { stem: 'luck', ratio: 2 },
    { stem: 'congrat', ratio: 3 },
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fields, { minLength: 2, maxLength: 14 }), fc.nat(6), async (all, now) => {
      const posts = all.map(([thread, ...rest], i) => ({
        ...post(`p${i}`, `t${thread}`, ...rest),
        parent: i % 2 ? 'gone' : null,
      }));
      const known = posts.filter((_, i) => all[i][2] <= now);
      fc.pre(known.length > 0);
      const [then, later] = await Promise.all([known, posts.toReversed()].map((own) => communityOf(own)));
      expect(features('circumstances', later, saved)).toMatchObject(features('circumstances', then, saved));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('no part of a name is learned, however it is spelt', async () => {
  const names = ['Marguerite Okafor', 'jane.doherty', 'quokka-lady', '42wombat', 'Zebulon', 'sunny-morning'];
  const text = "Thanks Marguerite, jane.doherty, quokka-lady and 42wombat. Zebulon's right. A sunny day";
  const community = await communityOf(names.map((name, i) => post(`p${i}`, `p${i}`, name, i, text, 'quit')));
  expect(learn('unigrams', community, 5)).toEqual(['dai', 'right', 'sunni', 'thank']);
});
