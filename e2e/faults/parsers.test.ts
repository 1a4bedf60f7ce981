// Each parser gets good input that has been damaged. It must read it, or refuse it with a message for the user.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { UnlitError } from '../../src/core/errors.ts';
import { PastLimit, parseJson } from '../../src/core/json.ts';
import { openSafetensors } from '../../src/neural/safetensors.ts';
import { parseCard, readModel } from '../../src/signals/model-folder.node.ts';
import { readLexicon } from '../../src/signals/posts/lexicon.node.ts';
import { SMOKING_LEXICON } from '../../src/signals/posts/text/lexicon.ts';
import { scorer } from '../../src/signals/risk/card.ts';
import { parseNumber, parseYesNo } from '../../src/study/cells.ts';
import { IMPORTERS } from '../../src/study/importers/importers.node.ts';
import { readingsIn } from '../../src/study/importers/sensor-logger-push.ts';
import { plainText } from '../../src/study/markup.ts';
import { Roster } from '../../src/study/roster.ts';
import { readReadings } from '../../src/study/sensors/readings.node.ts';
import { readSettings } from '../../src/study/settings.node.ts';
import { openTable } from '../../src/study/table.node.ts';
import { TABLES } from '../../src/study/tables.ts';
import { EARLIEST, LATEST, parseTime } from '../../src/study/times.ts';
import { readProtocol } from '../../src/trial/read-protocol.ts';
import { protocolTemplate } from '../../src/trial/templates/index.ts';
import { folderWith, read } from '../support/files.ts';
import { discoursePost } from '../support/forum.ts';
import { riskModel } from '../support/register.ts';
import { FULL, randomFor, report, spoilt, TEXTS } from './support.ts';

const [random, folder] = [randomFor('parsers'), folderWith()];
const MARKS = [...',;\t"\n\r :-+.eTZ0179<>&[]{}*!|#/', '&a ', '*a', '\ufeff', ...TEXTS.slice(0, -1)];

function damaged(...samples) {
  let text = random.pick(samples);
  for (let edits = 1 + random.below(2); edits > 0; edits--) {
    const at = random.below(text.length + 1);
    const piece = random.pick([
      '',
      random.pick(MARKS),
      random.pick(MARKS),
      text.substr(random.below(text.length + 1), 9),
    ]);
    text = text.slice(0, at) + piece + text.slice(at + random.pick([0, 0, 1, 1, 5]));
  }
  return text;
}
const asText = (value, write = JSON.stringify) =>
  random.chance(0.2) ? damaged(write(value)) : write(spoilt(value, random));

function saved(name, text) {
  // Some file systems wait for the disk when a file is overwritten.
  rmSync(join(folder, name), { force: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

async function importing(format, value) {
  const hooks = { tell() {}, joined: new Map(), subreddit: random.pick([undefined, 'quit']) };
  for await (const posts of (await IMPORTERS[format]())(saved('posts.json', asText(value)), hooks))
    for (const { id, time, text } of posts)
      expect([typeof id, typeof text, time >= EARLIEST - 1e8]).toEqual(['string', 'string', true]);
}

const SENSORS =
  'participant,time,acc_x,trigger\na,2024-05-01T10:00:00.250Z,-1.5e1,report\n"b",2024-05-01 10:00:01+02:00,0.25,\na,1714557602000,,random\n';
const [PROTOCOL, CARD] = [parse(protocolTemplate('trial')), JSON.parse(read(riskModel(), 'model.json'))];
const TENSORS = { w: { dtype: 'F32', shape: [2, 2], data_offsets: [0, 16] } };
const TIMES = [
  '2024-05-01T14:30:00.123+01:00',
  'Wed, 1st May 2024 at 2:30 pm',
  '13/05/24 14.30',
  '1714533000.5',
  '45413,6',
];
const CELLS = ['1,234.5', '-1.5e3', '1 234,5', 'n/a', 'yes', '1.0'];
const HTML = '<p>a &amp;lt; <img class="emoji" alt=":x:"></p><aside><b>b</b></aside>[quote=a]c[/quote]';

/** With how many times each is run in the short form. */
const PARSERS = {
  times: [
    1000,
    () => {
      const { wall, offset = 0 } = parseTime(damaged(...TIMES), random.pick([undefined, 'month-first']));
      expect(wall >= EARLIEST && wall < LATEST && Math.abs(offset) < 15 * 3.6e6).toBe(true);
    },
  ],
  cells: [
    1000,
    () => {
      const text = damaged(...CELLS);
      const value = random.pick([parseNumber, parseYesNo])(text, 'x', random.pick([undefined, '.', ',']));
      if (/^\d+$/.test(text)) expect(value).toBe(Number(text));
    },
  ],
  markup: [500, () => expect(plainText(damaged(HTML, '[quote]a[/quote] &amp;#39;'))).toBeTypeOf('string')],
  'the shape of JSON': [
    500,
    () => {
      const text = JSON.stringify(spoilt({ a: [[{ 'b"[': '\\' }], '[[[['], c: {} }, random));
      const depthOf = (own) =>
        own && typeof own === 'object' ? 1 + Math.max(0, ...Object.values(own).map(depthOf)) : 0;
      const parsing = () => parseJson(text, { depth: 4, containers: Infinity, keys: Infinity });
      if (depthOf(JSON.parse(text)) > 4) expect(parsing).toThrow(PastLimit);
      else expect(parsing()).toEqual(JSON.parse(text));
    },
  ],
  'delimited text, by the line scanner and by rows alike': [
    150,
    async () => {
      const table = await openTable(saved('sensors.csv', damaged(SENSORS)), TABLES.sensors);
      const tallyOf = (delimiter) =>
        readReadings({ ...table, source: { ...table.source, delimiter } }, new Roster(), () => {});
      const [quick, slow] = await Promise.allSettled([tallyOf(table.source.delimiter), tallyOf(undefined)]);
      expect(quick, read(folder, 'sensors.csv')).toEqual(slow);
      if (quick.reason) throw quick.reason;
    },
  ],
  'JSON Lines': [
    100,
    async () => {
      const line = { participant: 'a', time: '2024-05-01T10:00Z', event: 'smoke', more: { a: [1] } };
      const table = await openTable(saved('events.jsonl', `${asText(line)}\n${asText(line)}`), TABLES.events);
      await table.each((row) => row.time('time'));
    },
  ],
  safetensors: [
    300,
    () => {
      const header = Buffer.from(asText(TENSORS));
      const bytes = Buffer.concat([
        Buffer.alloc(8),
        header,
        new Uint8Array(new Float32Array(4).fill(7).buffer),
      ]);
      bytes.writeBigUInt64LE(random.chance(0.9) ? BigInt(header.length) : random.pick([0n, 2n ** 63n]));
      let tensor;
      try {
        tensor = openSafetensors(bytes, 'base')('w');
      } catch ({ message }) {
        // As its callers do.
        throw new UnlitError('bad-model', message, '');
      }
      expect([...tensor.values]).toEqual(Array(tensor.shape.reduce((a, b) => a * b, 1)).fill(7));
    },
  ],
  'Sensor Logger': [
    500,
    () => {
      const entry = (name, index) =>
        spoilt({ name, time: 1.7e18 - index * 1e7, values: { x: 1, y: 2, z: 3, lux: 4 } }, random);
      const { times, channels } = readingsIn(['accelerometer', 'gravity', 'gravity', 'light'].map(entry));
      expect(times.every((time, index) => Number.isFinite(time) && time > (times[index - 1] ?? 0))).toBe(
        true,
      );
      for (const values of Object.values(channels)) expect(values).toHaveLength(times.length);
    },
  ],
  Discourse: [
    100,
    () =>
      importing('discourse', {
        id: 1,
        title: 'Hi',
        post_stream: { posts: [discoursePost(1, HTML)], stream: [1] },
      }),
  ],
  Reddit: [
    100,
    () =>
      importing('reddit', {
        id: 'a',
        author: 'ann',
        created_utc: 1714533000,
        title: 'Hi',
        selftext: HTML,
        subreddit: 'quit',
        kind: 't3',
      }),
  ],
  ConvoKit: [
    100,
    () => importing('convokit', { id: 'a', text: HTML, speaker: 'ann', root: 'a', timestamp: 1714533000 }),
  ],
  protocols: [25, () => readProtocol(asText(PROTOCOL, stringify), 'study.yaml')],
  'a study’s settings': [
    100,
    () =>
      readSettings(
        saved('study.yaml', asText({ format: 1, timezone: 'UTC', dates: 'day-first' }, stringify)),
      ),
  ],
  lexicons: [
    100,
    () =>
      readLexicon(
        saved('lexicon.yaml', asText({ [Object.keys(SMOKING_LEXICON)[0]]: ['a', 'b'] }, stringify)),
      ),
  ],
  'model cards': [
    100,
    async () => {
      const { card, file } = await readModel(saved('model.json', asText(CARD)));
      parseCard(scorer, card, file);
    },
  ],
};

test.each(Object.keys(PARSERS))('%s', async (name) => {
  const [runs, run] = PARSERS[name];
  const counts = { read: 0, refused: 0 };
  for (let left = runs * (FULL ? 10 : 1); left > 0; left--) {
    try {
      await run();
      counts.read++;
    } catch (error) {
      if (!(error instanceof UnlitError) || error.code === 'failed') throw error;
      counts.refused++;
    }
  }
  expect(counts.read).toBeGreaterThan(0);
  report(name, counts);
});
