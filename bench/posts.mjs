import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { train } from '../dist/api/index.node.js';
import { inPieces } from '../dist/core/csv.js';
import { writeFolder } from '../dist/core/output.node.js';
import { Random } from '../dist/core/random.js';
import { batchOf } from '../dist/signals/posts/community.js';
import { foldsFor } from '../dist/signals/posts/cross-validate.node.js';
import { loadDataset } from '../dist/signals/posts/dataset.node.js';
import { unigrams } from '../dist/signals/posts/features/unigrams.js';
import { here, peer, race, run, SHARED, script, WORK } from './harness.mjs';

const STUDY = join(SHARED, 'studies/stopsmoking');
const WEKA = process.env.BENCH_WEKA ?? '/usr/share/java/weka.jar';
const PAPER = { posts: 355_042, threads: 38_156, authors: 5435, labelled: 2120 };

/** Ten folds of unigram counts, as sparse ARFF, which all three contenders read. */
async function writeFolds(folder) {
  const dataset = await loadDataset(STUDY, { split: 'random' }, [], {});
  const { community, positive } = dataset;
  mkdirSync(folder, { recursive: true });
  for (const [index, fold] of foldsFor(dataset, 'random', 10, 1).entries()) {
    const vocabulary = unigrams.fit({ community, train: fold.train, minAuthors: 1 });
    for (const [side, rows] of Object.entries(fold)) {
      const { starts, indices, values } = unigrams.open(vocabulary, community)(batchOf(community, rows));
      const lines = Array.from(rows, (row, i) => {
        const cells = Array.from(indices.subarray(starts[i], starts[i + 1]), (column, at) => [
          column,
          values[starts[i] + at],
        ]);
        return `{${[...cells.sort((a, b) => a[0] - b[0]), [vocabulary.length, positive[row]]].map((cell) => cell.join(' '))}}`;
      });
      const header = [
        '@relation posts',
        ...vocabulary.map((_, column) => `@attribute w${column} numeric`),
        '@attribute quit {0,1}',
        '@data',
      ];
      writeFileSync(join(folder, `${side}${index}.arff`), [...header, ...lines, ''].join('\n'));
    }
  }
}

export async function learners() {
  if (!existsSync(STUDY)) return console.log(`\nSkipped the learners benchmark: there is no ${STUDY}`);
  const folds = join(WORK, 'unigram-folds');
  await writeFolds(folds);
  const reading = {
    seconds: ({ output }) => Number.parseFloat(output),
    note: (output) => output.trim().replace(/^\S+ /, ''),
  };
  for (const name of ['bayes', 'logistic', 'c45', 'svm', 'boosted-stumps', 'boosted-c45']) {
    const Unlit = script('ten-folds.mjs', name, folds);
    const title = `Fit and score ten folds of unigrams with ${name}, on one core`;
    if (!name.includes('c45'))
      race(title, 2, { Unlit, 'scikit-learn': peer('ten_folds.py', name, folds) }, reading);
    const Weka = ['java', '-cp', WEKA, here('peers/TenFolds.java'), name, folds];
    if (existsSync(WEKA)) race(title, 10, { Unlit, Weka }, { ...reading, runs: 1 });
    else console.log(`\nSkipped Weka: there is no ${WEKA}`);
  }
}

/** A forum of the paper's size, whose posts are sentences drawn from real posts of one status. */
function* forumLines(threads) {
  const random = new Random(1);
  const real = readFileSync(join(STUDY, 'posts.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const sentences = real.map(({ title, text }) => (text || title).split(/(?<=[.!?])\s+/));
  for (let index = 0; index < PAPER.posts; index++) {
    const source = random.below(real.length);
    const thread = Math.floor((index * threads) / PAPER.posts);
    const opens = index === Math.ceil((thread * PAPER.posts) / threads);
    // The made-up word keeps the dictionary growing, as misspellings do.
    const words = [...sentences[source].filter(() => random.chance(0.8)), random.below(3e5).toString(36)];
    yield JSON.stringify({
      id: `p${index}`,
      thread: `t${thread}`,
      parent: opens ? null : `p${index - 1}`,
      author: `member${Math.floor(PAPER.authors * random.uniform() ** 3)}`,
      time: new Date(Date.UTC(2012, 0, 1, 0, 5 * index)).toISOString(),
      title: opens ? real[source].title : '',
      text: words.join(' '),
      status: index % Math.floor(PAPER.posts / PAPER.labelled) === 0 ? real[source].status : null,
    });
  }
}

export async function community() {
  if (!existsSync(STUDY)) return console.log(`\nSkipped the community benchmark: there is no ${STUDY}`);
  const [forum, oneThread, model, pickle] = ['forum', 'one-thread', 'posts-model', 'posts.pickle'].map(
    (name) => join(WORK, name),
  );
  for (const [folder, threads] of [
    [forum, PAPER.threads],
    [oneThread, 1],
  ])
    if (!existsSync(folder)) await writeFolder(folder, { 'posts.jsonl': inPieces(forumLines(threads)) });
  await train('posts', forum, { out: model });
  const [Unlit, long] = [forum, oneThread].map((folder) => script('score-posts.mjs', model, folder));
  const note = (output) => output.trim();
  run(peer('score_posts.py', 'fit', forum, pickle));
  race(
    'Score 355,042 posts with the default model',
    2,
    { Unlit, 'scikit-learn, every core': peer('score_posts.py', 'score', forum, pickle) },
    { note },
  );
  race(
    'The same posts as one thread',
    0.8,
    { Unlit: long, 'Unlit, 38,156 threads': Unlit },
    { note, runs: 1 },
  );
}
