import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  abstinentDays,
  check,
  evaluate,
  predict,
  recommend,
  simulate,
  timelines,
  train,
} from '../src/api/index.node.ts';
import { memoised } from '../src/core/memo.ts';
import { Random } from '../src/core/random.ts';
import { CHROMIUM, inspectReport } from './support/browser.ts';
import { unlit } from './support/cli.ts';
import { contentsOf, copyOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { expectClose, pairwiseAuc } from './support/numbers.ts';
import { jsonLines, parseJsonLines, post } from './support/posts.ts';

const BERT = join(ROOT, 'e2e/fixtures/tiny-bert');
const [study, model] = [folderWith(), folderWith()];
const forumOf = (posts) => folderWith({ 'posts.jsonl': jsonLines(posts) });
const chancesOf = (rows) => rows.map(({ quit }) => Number(quit));
let posts;

beforeAll(async () => {
  await simulate({ out: study, people: 1, baselineDays: 1, afterDays: 0, photoDays: 0, members: 40 });
  posts = parseJsonLines(read(study, 'posts.jsonl'));
  await train('posts', study, { out: model, jobs: 1 });
});

describe('evaluate', () => {
  const out = folderWith();
  let metrics;
  beforeAll(async () => {
    expect(await unlit('evaluate', 'posts', study, '--out', out, '--folds', '3')).toMatchObject({ code: 0 });
    metrics = JSON.parse(read(out, 'metrics.json'));
  });

  test('keeps each author in one fold, and its AUC is that of its predictions', () => {
    const rows = parseCsv(read(out, 'predictions.csv'));
    const named = rows.filter(({ author }) => author);
    expect(new Set(named.map(({ author, fold }) => author + fold)).size).toBe(
      new Set(named.map(({ author }) => author)).size,
    );
    expect(rows.length).toBe(posts.filter(({ status }) => status).length);
    expect(metrics.auc).toBeCloseTo(
      pairwiseAuc(
        rows.map(({ quit }) => +quit),
        rows.map(({ label }) => +label),
      ),
      10,
    );
    expect(metrics).toMatchObject({ model: 'linear', simulated: true, verdict: { outcome: 'beats' } });
    expectClose(
      rows.map(({ quit, smoking, unclear }) => +quit + +smoking + +unclear),
      rows.map(() => 1),
      1e-9,
    );
  });

  test('gives three calibrated classes', () => {
    for (const { auc, meanChance, posts: count } of Object.values(metrics.classes)) {
      expect(auc).toBeGreaterThan(0.9);
      expect(Math.abs(meanChance - count / metrics.data.rows)).toBeLessThan(0.04);
    }
  });

  test('gives the same files for shuffled rows in a spreadsheet’s CSV, with one job', async () => {
    const rows = new Random(1).shuffle(
      posts.map((own) => ({ ...own, status: own.status?.toUpperCase() ?? 'NA' })),
    );
    const csv = `\ufeffForum export\r\n\r\n${Papa.unparse([...rows, rows[0]], { delimiter: ';' })}`;
    const { 'posts.jsonl': _, ...others } = contentsOf(study);
    const again = folderWith();
    const run = await unlit(
      'evaluate',
      'posts',
      folderWith({ ...others, 'Posts.csv': csv }),
      '--out',
      again,
      '--folds',
      '3',
      '--jobs',
      '1',
    );
    expect(run.stderr).toContain(`row ${rows.length + 4}: "${rows[0].id}" is a duplicate of the id in row 4`);
    expect(contentsOf(again)).toEqual(contentsOf(out));
  });

  test('finds nothing in shuffled labels, with any feature set', async () => {
    const labels = new Random(2).shuffle(posts.map(({ status }) => status));
    const shuffled = forumOf(posts.map((own, i) => ({ ...own, status: labels[i] })));
    const { models, verdict } = await evaluate('posts', shuffled, {
      model: ['linear', 'svm-5', 'bayes-thread'],
      retrospective: true,
      folds: 3,
      jobs: 1,
    });
    for (const { auc } of Object.values(models)) expect(Math.abs(auc - 0.5)).toBeLessThan(0.09);
    expect(verdict.outcome).toBe('does-not-beat');
  });

  test('later replies help only in retrospect', async () => {
    const threads = Array.from({ length: 80 }, (_, i) => [
      { ...post(`t${i}`, `t${i}`, `a${i}`, i, 'Some news'), good: i % 2 ? 'Yes' : 'no' },
      post(`r${i}`, `t${i}`, `b${i}`, i + 1, i % 2 ? 'Congratulations' : 'Sorry'),
    ]);
    const run = (retrospective) =>
      evaluate('posts', forumOf(threads.flat()), {
        label: 'Good',
        split: 'thread',
        retrospective,
        folds: 2,
        jobs: 1,
      });
    expect((await run(undefined)).auc).toBe(0.5);
    expect(await run(true)).toMatchObject({ auc: 1, verdict: { outcome: 'beats' } });
  });

  const paper = folderWith();
  const asInPaper = memoised(() =>
    evaluate('posts', forumOf(posts.slice(0, 170)), {
      protocol: 'paper',
      out: paper,
      dimensions: 16,
      jobs: 1,
    }),
  );

  test('the paper’s protocol gives every cell of its tables, in a report that names nobody', async () => {
    const { models, settings, model: first } = await asInPaper();
    expect([first, Object.keys(models).length]).toEqual(['boosted-stumps-5', 48]);
    expect(settings).toMatchObject({ folds: 10, split: 'random', retrospective: true, dimensions: 16 });
    expect(models['svm-3'].auc).toBeCloseTo(models['svm-3'].balancedAccuracy, 10);
    expect(models['svm-2'].auc).toBeGreaterThan(0.6);
    const { byFold, againstModel1 } = models['c45-author'];
    expect(byFold.weightedF1.values).toHaveLength(10);
    expect(againstModel1.auc.difference).toBeCloseTo(byFold.auc.mean - models['c45-1'].byFold.auc.mean, 10);
    expect(byFold.accuracy.mean).toBeCloseTo(models['c45-author'].accuracy, 1);
    expect(read(paper, 'report.html')).toMatch(/Tables 3 and 4.*Gain in weighted precision/s);
    for (const folder of [paper, out, model]) {
      const { 'predictions.csv': _, ...shared } = contentsOf(folder);
      expect(JSON.stringify(shared)).not.toMatch(/member\d|post\d/);
    }
  });

  test.skipIf(!CHROMIUM)('both reports are accessible, fit a phone and fetch nothing', async () => {
    await asInPaper();
    for (const folder of [paper, out])
      expect(await inspectReport(join(folder, 'report.html'))).toEqual({
        requests: [],
        violations: [],
        overflows: false,
      });
  });

  test.each([
    [['--model', 'forest'], 2, 'Choose linear, encoder'],
    [['--label', 'nothing'], 1, 'There is no column "nothing"'],
  ])('%j is refused', async (flags, code, message) => {
    const folder = join(folderWith(), 'out');
    expect(await unlit('evaluate', 'posts', study, '--out', folder, ...flags)).toMatchObject({
      code,
      stderr: expect.stringContaining(message),
    });
    expect(existsSync(folder)).toBe(false);
  });

  test.each([
    ['--epochs applies only to the encoder', { epochs: 2 }, 'usage'],
    ['--dimensions applies only to Doc2Vec', { dimensions: 100 }, 'usage'],
    ['Use an even number', { model: 'svm-2', dimensions: 101 }, 'usage'],
    ['row 1: ', { label: 'text' }, 'bad-input'],
    ['too few for 500 folds', { folds: 500 }, 'not-enough-data'],
    ['tokenizer.json', { model: 'encoder', backbone: join(ROOT, 'e2e') }, 'bad-model'],
    [
      '"drinks" is not a part of a lexicon',
      { lexicon: join(folderWith({ 'l.yaml': 'drinks: [beer]' }), 'l.yaml') },
      'bad-input',
    ],
  ])('says: %s', async (message, options, code) => {
    const out = join(folderWith(), 'out');
    await expect(evaluate('posts', study, { ...options, out })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
    expect(existsSync(out)).toBe(false);
  });
});

describe('predict', () => {
  test('scores awkward posts, and keeps a formula as text', async () => {
    const texts = [
      '',
      '🎉🎉',
      '<p>12 days <b>smoke free</b>!</p>',
      '12 days smoke free!',
      'I still smoke. '.repeat(70_000),
      'a'.repeat(1e6),
      '<div>'.repeat(2e5),
      'hundred '.repeat(1e5),
    ];
    const awkward = texts.map((text, i) => ({
      ...post(i ? `p${i}` : '=1+1', `t${i}`, null, 0, text),
      parent: 'gone',
    }));
    const run = await unlit('predict', model, join(forumOf(awkward), 'posts.jsonl'));
    const rows = parseCsv(run.stdout);
    expect(run.stdout).toMatch(/^id,quit,status\n"'=1\+1",/);
    expect(rows.map(({ quit }) => quit > 0 && quit < 1)).toEqual(texts.map(() => true));
    expect(rows[2]).toEqual({ ...rows[3], id: 'p2', status: 'quit' });
  });

  test('says how many authors showed abstinence, and calls it no rate', async () => {
    const texts = [
      '12 days smoke free!',
      'I quit 3 weeks ago.',
      'I still smoke about 9 a day.',
      '5 days smoke free!',
    ];
    const forum = forumOf(
      ['ann', 'ann', 'bob', '[deleted]'].map((author, i) => post(`p${i}`, `p${i}`, author, i, texts[i])),
    );
    const { stderr } = await unlit('predict', model, forum);
    expect(stderr).toContain('1 of 2 authors (50%)');
    expect(stderr).not.toMatch(/rate/);
    expect(await predict(model, forum)).toMatchObject({ authors: 2, withAbstinence: 1 });
  });

  test('a word’s weight is what the post loses without it', async () => {
    const score = async (text) =>
      (await predict(model, forumOf([post('p', 'p', 'ann', 0, text)]), { explain: true })).rows[0];
    const text = 'hello everyone . 3 weeks smoke free';
    const whole = await score(text);
    const [{ word, weight }] = whole.drivers;
    const logOdds = ({ quit }) => Math.log(quit / (1 - quit));
    expect(whole).toMatchObject({ status: 'quit', days: 21 });
    expect(['3', 'weeks', 'smoke', 'free']).toContain(word);
    expect(weight).toBeCloseTo(logOdds(whole) - logOdds(await score(text.replace(word, ''))), 6);
  });

  test.each([
    [{ id: 'a', text: 'other' }, 'row 3: "a" is a duplicate of the id in row 1'],
    [{ id: 'c', status: 'relapsed' }, 'row 3: "relapsed" is not a known status'],
  ])('%j is named with its line', async (change, message) => {
    const forum = forumOf([
      post('a', 'a', 'ann', 0, 'x'),
      post('b', 'a', 'bob', 1, 'y'),
      { ...post('a', 'a', 'ann', 0, 'x'), ...change },
    ]);
    await expect(predict(model, forum)).rejects.toThrow(message);
    await expect(check(forum)).rejects.toThrow(message);
  });

  test.each([{ model: 'bayes-3' }, { model: 'boosted-c45' }, { model: 'svm-2', dimensions: 24 }])(
    'a saved $model scores unlabelled posts',
    async (options) => {
      const out = folderWith();
      await train('posts', forumOf(posts.slice(0, 250)), { ...options, out, jobs: 1 });
      const unseen = posts.slice(250).filter(({ status }) => status);
      const { rows } = await predict(out, forumOf(unseen.map(({ status: _, ...own }) => own)));
      expect(
        pairwiseAuc(
          rows.map(({ quit }) => quit),
          unseen.map(({ status }) => Number(status === 'quit')),
        ),
      ).toBeGreaterThan(0.65);
    },
  );

  test('a saved encoder has learned, and scores alike in any number of jobs', async () => {
    const out = folderWith();
    const card = await train('posts', study, {
      model: 'encoder-alone',
      backbone: BERT,
      epochs: 10,
      learningRate: 0.005,
      out,
    });
    expect(card.notices).toContainEqual(expect.stringContaining('memorise'));
    const [one, two] = await Promise.all([1, 2].map((jobs) => predict(out, study, { jobs })));
    expect(one).toEqual(two);
    expect(
      pairwiseAuc(
        one.rows.map(({ quit }) => quit),
        posts.map(({ status }) => (status ? Number(status === 'quit') : -1)),
      ),
    ).toBeGreaterThan(0.75);
  });

  test('a model keeps its own lexicon', async () => {
    const printed = (await unlit('lexicon')).stdout;
    const lexicon = join(folderWith({ 'l.yaml': printed.replace('- dof', '- AF') }), 'l.yaml');
    const out = folderWith();
    await train('posts', study, { lexicon, out, jobs: 1 });
    const forum = forumOf([post('p', 'p', 'ann', 0, 'Great, AF 30', 'quit')]);
    expect((await timelines(out, forum))[0].attempts[0].days).toBe(30);
    expect((await timelines(model, forum))[0].attempts[0].days).toBe(0);
    expect([abstinentDays('Great, AF 30'), abstinentDays('Great, AF 30', { day_counters: ['af'] })]).toEqual([
      undefined,
      30,
    ]);
  });

  test('a model folder of format 1 still gives its chances', async () => {
    const stored = join(ROOT, 'e2e/fixtures/posts-format-1');
    expectClose(
      chancesOf((await predict(stored, join(stored, 'input.jsonl'))).rows),
      chancesOf(parseCsv(read(stored, 'expected.csv'))),
      1e-5,
    );
  });

  test('a damaged model is refused', async () => {
    const damaged = copyOf(model, {
      'model.json': (text) =>
        text.replace(/"kind":"linear","weights":\[[^\]]*/, '"kind":"linear","weights":['),
    });
    await expect(predict(damaged, study)).rejects.toThrow('not a usable model');
  });
});

describe('timelines and recommendations', () => {
  const padding = 'and here are enough further words to make this a post worth reading';
  const forum = forumOf(
    [
      ['planner', 0, 'I want to quit but coffee is my trigger', 'smoking'],
      ['beginner', 9, `Day 2. Coffee is hard, ${padding}`, 'quit'],
      ['ahead', 9, `3 weeks smoke free. Coffee got easier, ${padding}`, 'quit'],
      ['driver', 9, `3 weeks smoke free. Driving got easier, ${padding}`, 'quit'],
      ['veteran', 9, `2 years smoke free today, ${padding}`, 'quit'],
      ['fallen', 1, `10 days smoke free, ${padding}`, 'quit'],
      ['fallen', 5, 'I caved and bought a pack.'],
      ['back', 9, `I relapsed in May. Now I am 6 days clean, ${padding}`, 'quit'],
      ['[deleted]', 9, `Day 3. Coffee is hard, coffee is my trigger, ${padding}`, 'quit'],
    ].map(([author, day, text, status], i) =>
      post(`${author}-${i}`, `${author}-${i}`, author, 24 * day, text, status),
    ),
  );

  test('a timeline joins labels and guesses', async () => {
    expect((await unlit('timelines', model, forum, '--author', 'fallen')).stdout).toBe(
      'author,stage,attempt,started,stated,last_seen,days,ending,ended_by\n' +
        'fallen,after-relapse,1,2024-12-23T00:00:00Z,1,2025-01-02T00:00:00Z,10,relapse,2025-01-06T00:00:00Z\n',
    );
  });

  test.each([
    ['planner', 'preparing', 'beginner-1'],
    ['beginner', 'first-days', 'ahead-2'],
    ['ahead', 'staying-quit', 'veteran-4'],
    ['fallen', 'after-relapse', 'back-7'],
  ])('%s, at the stage %s, is offered %s first', async (author, stage, id) => {
    const found = await recommend(model, forum, { author, count: 20 });
    expect([found.stage, found.posts[0].id]).toEqual([stage, id]);
    expect(found.posts.filter((own) => own.id.startsWith(author) || own.id.includes('deleted'))).toEqual([]);
  });

  test('the command shows excerpts, and names a misspelt author', async () => {
    expect((await unlit('recommend', model, forum, '--author', 'beginner')).stdout).toContain(
      'Coffee got easier',
    );
    await expect(recommend(model, forum, { author: 'Beginner' })).rejects.toThrow(
      'Spell them as there: "beginner"',
    );
  });
});
