// Runs the scripts of docs/python-and-r.md as they stand there.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { effect, predict, simulate } from '../src/api/index.node.ts';
import { Random } from '../src/core/random.ts';
import { CHANNELS } from '../src/core/records.ts';
import { exportStudy } from '../src/server/index.node.ts';
import { copyOf, folderWith, parseCsv, ROOT, read } from './support/files.ts';

const PYTHON = process.env.UNLIT_TEST_PYTHON ?? 'python3';
const RSCRIPT = process.env.UNLIT_TEST_RSCRIPT ?? 'Rscript';
const succeeds = (program, ...args) => spawnSync(program, args).status === 0;
const hasPython =
  'UNLIT_TEST_PYTHON' in process.env ||
  succeeds(
    PYTHON,
    '-c',
    "import importlib.metadata as m; [*map(m.version, 'onnxruntime pandas pyvips regex tokenizers'.split())]",
  );
const hasR =
  'UNLIT_TEST_RSCRIPT' in process.env ||
  succeeds(RSCRIPT, '-e', 'library(MRTAnalysis); library(nanoparquet)');

const fixture = (kind, ...path) => join(ROOT, `e2e/fixtures/${kind}-format-1`, ...path);
const scriptsIn = (language) =>
  [...read(ROOT, 'docs/python-and-r.md').matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter(([, own]) => own === language)
    .map(([, , code]) => code);

function modelWith(kind, change) {
  return copyOf(fixture(kind), {
    'model.json'(text) {
      const card = JSON.parse(text);
      change(card);
      return JSON.stringify(card);
    },
  });
}

describe.skipIf(!hasPython)('Python gives the scores of predict', () => {
  const [sensors, photos, posts] = scriptsIn('python');

  function expectSame(script, args, rows, decimals = 5) {
    const printed = parseCsv(execFileSync(PYTHON, ['-c', script, ...args], { encoding: 'utf8' }));
    expect(printed).toHaveLength(rows.length);
    printed.forEach((row, i) => {
      for (const [name, cell] of Object.entries(row))
        if (typeof rows[i][name] === 'number') expect(Number(cell)).toBeCloseTo(rows[i][name], decimals);
        else expect(cell).toBe(rows[i][name]);
    });
  }

  test('for a blend, with gaps, uneven rates, a lost sensor and a clock change', async () => {
    const random = new Random(1, 'python');
    const stored = parseCsv(read(fixture('sensors', 'input.csv')));
    const lines = ['007', 'b'].flatMap((person) => {
      let time = Date.parse('2025-03-09T06:00:00Z');
      return Array.from({ length: 500 }, (_, row) => {
        time += random.chance(0.02) ? 150_000 : 1 + random.below(25_000);
        const lacks = (channel) => random.chance(0.1) || (channel === 'light' && row > 300);
        const cells = CHANNELS.map((channel) => (lacks(channel) ? '' : stored[row % stored.length][channel]));
        return [person, new Date(time).toISOString(), ...cells].join();
      });
    });
    const study = folderWith({
      'sensors.csv': [`participant,time,${CHANNELS}`, ...random.shuffle(lines)].join('\n'),
      'participants.csv': 'participant,timezone\n007,America/New_York\nb,Asia/Kolkata\n',
    });
    const { rows } = await predict(fixture('sensors'), study, { jobs: 1 });
    expect(rows.length).toBeGreaterThan(40);
    expectSame(sensors, [fixture('sensors'), study], rows);
  });

  test('for photos, also large, turned, wide-gamut or see-through, with a personalised output', async () => {
    const model = modelWith('photos', ({ outputs }) => {
      outputs[2].personal = { weights: Array.from({ length: 48 }, (_, i) => Math.sin(i)), intercept: -3 };
    });
    const folder = folderWith();
    const source = fixture('photos', 'input/sim001-1-3.jpg');
    copyFileSync(source, join(folder, 'small.jpg'));
    await sharp(source)
      .resize(1600, 1200)
      .withMetadata({ orientation: 6 })
      .withIccProfile('p3')
      .toFile(join(folder, 'phone.jpg'));
    await sharp(source).resize(500, 300).ensureAlpha(0.7).toFile(join(folder, 'clear.png'));
    const { rows } = await predict(model, folder, { jobs: 1 });
    expect(rows).toHaveLength(3);
    expectSame(photos, [model, ...rows.map(({ file }) => join(folder, file))], rows, 4);
  });

  test('for the posts encoder, with titles, quotations, links and a long post', async () => {
    const model = modelWith('posts', (card) =>
      Object.assign(card, { model: 'encoder-alone', members: [card.members[0]] }),
    );
    const texts = [
      '> I quit a year ago\nWell done @Sam, I haven’t yet. See https://example.org/a?b=1',
      '>100 days on my 3rd try, 1.5 packs a day before. Café was hard 🚭',
      `${'It was a long week and I smoked. '.repeat(50)}Now I have stopped.`,
    ];
    const more = texts.map((text, i) =>
      JSON.stringify({ id: `p${i}`, thread: `p${i}`, time: '2025-02-01T10:00:00Z', title: 'Day 3!', text }),
    );
    const file = join(
      folderWith({ 'posts.jsonl': `${read(fixture('posts', 'input.jsonl'))}${more.join('\n')}\n` }),
      'posts.jsonl',
    );
    expectSame(posts, [model, file], (await predict(model, file, { jobs: 1 })).rows);
  });
});

describe.skipIf(!hasR)('R', () => {
  const [reading, parquet, estimating] = scriptsIn('r');

  async function exported(format) {
    const data = folderWith({
      'unlit.db': gunzipSync(readFileSync(join(ROOT, 'e2e/fixtures/database-format-8/unlit.db.gz'))),
    });
    const folder = folderWith();
    await exportStudy({ data, format, out: join(folder, 'my-study') });
    return folder;
  }

  /** The lines that `code` prints after the page's scripts. */
  function inR(cwd, scripts, code) {
    writeFileSync(join(cwd, 'script.R'), `invisible(capture.output({\n${scripts.join('')}}))\n${code}`);
    return execFileSync(RSCRIPT, ['script.R'], { cwd, encoding: 'utf8' }).trim().split('\n');
  }

  test('reads the same ids and instants from CSV and from Parquet', async () => {
    const show = 'writeLines(sprintf("%s %.3f", events$participant, as.numeric(events$time)))';
    const folder = await exported('csv');
    const events = parseCsv(read(folder, 'my-study/events.csv'));
    const expected = events.map(
      ({ participant, time }) => `${participant} ${(Date.parse(time) / 1000).toFixed(3)}`,
    );
    expect(expected).not.toEqual([]);
    expect(inR(folder, [reading], show).sort()).toEqual(expected.toSorted());
    expect(inR(await exported('parquet'), [parquet], show)).toEqual(expected);
  });

  test('keeps leading zeros and the answer NA, and takes off one guard', async () => {
    const folder = await exported('csv');
    writeFileSync(
      join(folder, 'my-study/surveys.csv'),
      `participant,side_effects_detail\n007,NA\n07,'=)\n7,''-1\n8,'tis\n`,
    );
    const show =
      'with(read_export("my-study", "surveys"), writeLines(paste(participant, side_effects_detail, is.na(side_effects_detail))))';
    expect(inR(folder, [reading], show)).toEqual([
      '007 NA FALSE',
      '07 =) FALSE',
      "7 '-1 FALSE",
      "8 'tis FALSE",
    ]);
  });

  test('gets the estimate of effect from MRTAnalysis', async () => {
    const [folder, trial] = [await exported('csv'), folderWith()];
    await simulate({ out: trial, trial: true, people: 12, baselineDays: 2, afterDays: 14 });
    copyFileSync(join(trial, 'decisions.csv'), join(folder, 'my-study/decisions.csv'));
    const [{ estimate, se }] = (await effect(trial, { moderators: [], controls: ['risk'] })).effects;
    const show =
      'writeLines(sprintf("%.9f", unlist(summary(fit)$causal_excursion_effect[1, c("Estimate", "StdErr")])))';
    expect(inR(folder, [reading, estimating], show).map(Number)).toEqual([
      expect.closeTo(estimate, 6),
      expect.closeTo(se, 6),
    ]);
  });
});
