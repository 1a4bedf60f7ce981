// What `scale` runs. A step is [command, arguments, options]; a function only prepares the next ones.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from './harness.mjs';

const backbone = process.env.BENCH_BACKBONE ?? join(SHARED, 'models/mobilenet_v2_1.0_224');
/** Nothing was tuned on it. */
const seed = 4177;
const ONE_DAY = { people: 1, baselineDays: 1, afterDays: 0, photoDays: 0 };
/** The paper labelled 2,120 of 355,042 posts. */
const POSTS_A_LABEL = 167;

function fitting(signal, at, options, evaluating) {
  return [
    ['evaluate', [signal, at('study')], { ...options, ...evaluating, folds: 3, out: at('report') }],
    ['train', [signal, at('study')], { ...options, out: at('model') }],
    ['predict', [at('model'), at('study')]],
  ];
}

/** Repeats the forum under other names, and leaves a status on one post in `every`. */
function thinLabels(study, copies, every) {
  for (const name of ['posts.jsonl', 'authors.csv', 'visits.csv']) {
    const lines = readFileSync(join(study, name), 'utf8').trim().split('\n');
    writeFileSync(join(study, name), name.endsWith('.csv') ? `${lines.shift()}\n` : '');
    const thinned = lines
      .map((line, i) => (i % every ? line.replace(/,"status":"\w+"/, '') : line))
      .join('\n');
    for (let copy = 0; copy < copies; copy++)
      appendFileSync(join(study, name), `${thinned.replace(/\b(post|member)(?=\d)/g, `$1-${copy}-`)}\n`);
  }
}

/** For each kind of study: what its sizes are, and the steps at one of them. */
export const STUDIES = {
  sensors: {
    sizes: {
      small: { people: 6, baselineDays: 2, afterDays: 0 },
      paper: { people: 17, afterDays: 122 },
      tenfold: { people: 170, afterDays: 122 },
    },
    steps: (size, at) => [
      ['simulate', [], { ...size, photoDays: 0, members: 0, seed, out: at('study') }],
      ['check', [at('study')]],
      ...fitting('sensors', at, { model: 'blend', epochs: 1 }, { phase: 'before' }),
    ],
  },
  photos: {
    sizes: { small: { people: 6, baselineDays: 2 }, paper: { people: 34 }, tenfold: { people: 340 } },
    steps: (size, at) => [
      ['simulate', [], { ...size, afterDays: 0, members: 0, seed, out: at('study') }],
      ['features', [at('study')], { backbone, out: at('study') }],
      ...fitting('photos', at, { backbone, epochs: 2 }),
      ['personalise', [at('model'), at('study')], { participant: 'sim001', out: at('own') }],
    ],
  },
  posts: {
    sizes: {
      small: { members: 60, copies: 1, every: 1 },
      paper: { members: 23_700, copies: 1, every: POSTS_A_LABEL },
      tenfold: { members: 23_700, copies: 10, every: POSTS_A_LABEL },
    },
    steps: ({ members, copies, every }, at) => [
      ['simulate', [], { ...ONE_DAY, members, seed, out: at('study') }],
      () => thinLabels(at('study'), copies, every),
      ['check', [at('study')]],
      ...fitting('posts', at),
      ['timelines', [at('model'), at('study')]],
      ['recommend', [at('model'), at('study')], { author: 'member-0-007' }],
    ],
  },
  trial: {
    sizes: { small: { people: 10 }, paper: { people: 100 }, tenfold: { people: 1000 } },
    steps: ({ people }, at) => [
      ['simulate', [], { trial: true, people, seed, out: at('study') }],
      ['check', [at('study')]],
      ...fitting('risk', at),
      ['replay', [at('study')], { model: at('model') }],
      ['effect', [at('study')]],
      ['abstinence', [at('study')], { days: [7] }],
      ['power', [], { people: [people] }],
    ],
  },
};
