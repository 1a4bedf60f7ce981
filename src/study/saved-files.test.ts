// A study as programs and people save it must read as the clean one does.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { check } from '../api/check.node.ts';
import { effect } from '../api/trial/effect.node.ts';
import { Random } from '../core/random.ts';
import { readHistories } from '../signals/risk/history.node.ts';
import { answerIn } from '../signals/risk/memory.ts';
import { readRecording } from '../signals/sensors/recording.node.ts';
import { cellsOf } from '../signals/sensors/windows.ts';
import { readForum } from './forum.node.ts';
import { openStudy } from './study.node.ts';

const [MINUTE, HOUR, DAY] = [6e4, 36e5, 864e5];
/** Midnight in Berlin, where everyone lives, which R writes as a date alone. */
const START = Date.parse('2024-05-13T22:00:00Z');
const IDS = ['007', '100000', 'Zoë', 'p4', 'p5', 'p6'];
const at = (elapsed) => new Date(START + elapsed);
const each = (count, row) =>
  IDS.flatMap((id, p) => Array.from({ length: count }, (_, i) => [id, ...row(i, p)]));

/** A cell is text, a number, true or false, a Date, or null. */
const STUDY = {
  participants: [
    'participant timezone quit_date age smokes_car',
    each(1, (_, p) => ['Europe/Berlin', at(p * DAY), p ? 30 + p : null, p > 2]),
  ],
  sensors: [
    'participant time acc_x acc_y acc_z light',
    each(22, (i, p) => [at(i * 12e3), i / 8 - 1, 0.0001, 9.75 - p / 4, i % 9 ? 1e5 - 100 * (i - 1) : null]),
  ],
  events: [
    'participant time event level',
    each(2, (i, p) => [at(i * DAY + p * MINUTE), i ? 'craving' : 'smoke', i ? 1 + (p % 5) : null]),
  ],
  surveys: [
    'participant time prompt urge alcohol mood',
    each(3, (i, p) => [at(i * HOUR), null, i === 1 ? null : p + 0.5, i > 0, p % 2 ? 'calm, "fine"' : 'none']),
  ],
  photos: [
    'participant time id smoking outside',
    each(2, (i, p) => [at(i * HOUR), `a${i}${p}`, i > 0, p ? false : null]),
  ],
  carbon_monoxide: ['participant time ppm', each(1, (_, p) => [at(p * HOUR), p + 0.5])],
  decisions: [
    'participant time available probability treated outcome',
    each(8, (i, p) => [
      at(i * HOUR),
      i > 0,
      i ? 0.5 : 0,
      i > 0 && (i * i + p) % 3 === 1,
      i === 5 ? null : ((7 * i + 3 * p) % 5) / 2,
    ]),
  ],
  posts: [
    'id thread parent author time text',
    each(2, (i, p) => [
      `${p}${i}`,
      `${p}0`,
      i ? `${p}0` : null,
      at(i * HOUR + p * MINUTE),
      i ? 'Well; done,\nyou' : 'Day 3',
    ]).map(([who, id, thread, parent, ...rest]) => [id, thread, parent, who, ...rest]),
  ],
};

const local = (date) => new Date(+date + 2 * HOUR).toISOString();
const TIMES = [
  (date) => date.toISOString(),
  (date) => local(date).replace('.000Z', '+02:00'),
  (date) => local(date).slice(0, 19).replace('T', ' ').replace(' 00:00:00', ''),
  (date) => local(date).replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, '$2/$3/$1 $4'),
  (date) => local(date).replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, '$3.$2.$1 $4'),
  (date) => local(date).replace(/(\d+)-05-(\d+)T(.{8}).*/, '$2-MAY-$1 $3.00'),
  (date) => Number(((+date + 2 * HOUR) / DAY + 25569).toFixed(5)),
  (date) => date / 1000,
  (date) => +date,
];

function written([names, rows], random) {
  const pick = (...choices) => (random ? random.pick(choices) : choices[0]);
  const [delimiter, mark] = pick([',', '.'], [';', ','], ['\t', '.'], ['\t', ','], [';', '.']);
  const [missing, quotesText, newline] = [
    pick('', 'NA', ' ', '#NULL!', '#N/A', 'NULL'),
    pick(false, true),
    pick('\n', '\r\n'),
  ];
  const flags = pick(
    ['0', '1'],
    ['FALSE', 'TRUE'],
    ['No', 'Yes'],
    ['Unchecked', 'Checked'],
    ['FALSCH', 'WAHR'],
  );
  const spellNumber = pick(
    String,
    (value) => String(value).replace(/^(-?)0\./, '$1.'),
    (value) => (value < 1e9 ? value.toExponential() : String(value)),
  );
  const spellId = pick(
    String,
    (text) => text.normalize('NFD').replace('100000', '1e+05'),
    (text) => text.replace('100000', `100000${mark}00`),
  );
  // A date is a day, and not an instant.
  const spellTime = names.includes('quit_date') ? pick(...TIMES.slice(2, 7)) : pick(...TIMES);
  const cell = (value) => {
    if (value instanceof Date) return String(spellTime(value)).replace(/(?<=^\d+)\.(?=\d+$)/, mark);
    if (typeof value === 'number') return spellNumber(value).replace('.', mark);
    if (typeof value !== 'string') return value === null ? missing : flags[+value];
    return quotesText || /[",;\n]/.test(value) ? `"${spellId(value).replaceAll('"', '""')}"` : spellId(value);
  };
  const spellName = pick(
    String,
    (name) => name.toUpperCase(),
    (name) => name.replace('_', ' '),
    (name) => name.replace('_', '.'),
  );
  const numbering = pick('none', 'write.csv', 'write.table');
  const body = pick(false, true) ? random.shuffle([...rows, ...rows.slice(2, 5)]) : rows;
  const header = [...(numbering === 'write.csv' ? ['""'] : []), ...names.split(' ').map(spellName).map(cell)];
  const lines = body.map((row, i) => [...(numbering === 'none' ? [] : [`"${i + 1}"`]), ...row.map(cell)]);
  if (numbering === 'none' && pick(false, true)) lines.push(header.map((_, i) => (i ? '' : 'Total')));
  lines.splice(3, 0, ...pick([], [[]], [header.map(() => '')]));
  const above = pick([], [[`sep=${delimiter}`]], [['Quit study: export'], [], ['Site', 'Leeds']]);
  return (
    pick('', '\ufeff') + [...above, header, ...lines].map((cells) => cells.join(delimiter) + newline).join('')
  );
}

async function resultOf(random) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(STUDY).map(([name, table]) => [`${name}.csv`, written(table, random)])),
  );
  writeFileSync(join(folder, 'study.yaml'), 'timezone: Europe/Berlin');
  const study = await openStudy(folder);
  const { windows } = await readRecording(study, {});
  const texts = [];
  const forum = await readForum(study, { onText: (_, text, parent) => texts.push(`${parent} ${text}`) });
  const answered = ({ answers = {} }) =>
    Object.entries(answers)
      .map(([item, cell]) => [item, answerIn(cell)])
      .filter(([, answer]) => answer !== undefined);
  return {
    summary: await check(folder),
    effect: JSON.parse(
      JSON.stringify(await effect(folder), (_, value) =>
        typeof value === 'number' ? value.toPrecision(8) : value,
      ),
    ),
    windows: Array.from(windows.localEnd, (end, i) => [end, ...cellsOf(windows, i)].join()),
    histories: (await readHistories(folder, {}, {})).people.map(({ id, facts, points }) => [
      id,
      points,
      facts.map((fact) => ({ ...fact, answers: answered(fact) })),
    ]),
    posts: forum.ids
      .map((id, i) => [id, forum.authors[forum.author[i]], forum.time[i], texts[i]].join())
      .sort(),
  };
}

test('any mixture of the ways to save each table gives the clean study’s results', async () => {
  const clean = await resultOf();
  expect(clean.summary).toMatchObject({
    people: 6,
    windows: 6,
    events: { smoke: 6, highCraving: 2 },
    warnings: [],
  });
  for (let seed = 0; seed < Number(process.env.UNLIT_SAVED_RUNS ?? 12); seed++)
    expect(await resultOf(new Random(seed)), `seed ${seed}`).toEqual(clean);
});

test.each([
  'record_id,redcap_repeat_instrument,redcap_repeat_instance,age,daily_timestamp,alcohol,daily_complete\n007,,,41,,,\n007,daily,1,,2024-05-13 10:00:00,1,2\n007,daily,2,,[not completed],0,0\n',
  '\ufeff"Record ID","Repeat Instrument","Repeat Instance","Age","Survey Timestamp","Alcohol","Complete?"\n"007",,,41,,,\n"007","Daily",1,,"2024-05-13 10:00:00",Checked,Complete\n"007","Daily",2,,"[not completed]",Unchecked,Incomplete\n',
])('one REDCap export serves as the participants and the surveys: %#', async (text) => {
  const notes = [];
  const folder = folderWith({ 'participants.csv': text, 'surveys.csv': text });
  const { study, people, items } = await readHistories(
    folder,
    { timezone: 'UTC' },
    { onNote: (note) => notes.push(note) },
  );
  expect(study.roster.people).toMatchObject([{ id: '007', age: 41 }]);
  expect(items).toEqual(['age', 'alcohol']);
  expect(people[0].facts.map(({ time, answers }) => [time, answerIn(answers.alcohol)])).toEqual([
    [Date.UTC(2024, 4, 13, 10), 1],
  ]);
  expect(notes).toContain('surveys.csv: 1 row skipped, as the survey was not completed (first at row 4).');
});

test('leading zeros lost in one table are named, and within one table tell people apart', async () => {
  const table = (...ids) =>
    `participant,time,event\n${ids.map((id) => `${id},2024-05-13T10:00Z,smoke\n`).join('')}`;
  await expect(check(folderWith({ 'events.csv': table('007'), 'surveys.csv': table('7') }))).rejects.toThrow(
    /surveys\.csv, row 2: The participant "7" is "007" in events\.csv, .*leading zeros/,
  );
  expect(
    (await check(folderWith({ 'events.csv': table('007', '7'), 'surveys.csv': table('7') }))).people,
  ).toBe(2);
});

test.each([
  ['', ['None', 'NaN']],
  ['None', ['NaN']],
])('where an opening post’s parent is "%s", the authors are %j', async (parent, authors) => {
  const rows = ['None', 'NaN', 'NA'].map(
    (author, id) => `${id},${id},${parent},${author},2024-05-13 10:00,Hi\n`,
  );
  const study = await openStudy(
    folderWith({ 'posts.csv': `id,thread,parent,author,time,text\n${rows.join('')}` }),
  );
  expect((await readForum(study, {})).authors).toEqual(authors);
});

test('a text file is a table only if it has the columns, and Excel’s loss of seconds is told', async () => {
  const sensors = 'participant\ttime\tlight\na\t5/13/2024 10:00\t1\na\t5/13/2024 10:00\t2\n';
  const { warnings } = await check(folderWith({ 'authors.txt': 'Ann and Bob', 'sensors.txt': sensors }), {
    timezone: 'UTC',
  });
  expect(warnings).toHaveLength(2);
  expect(warnings.join()).toMatch(
    /authors\.txt is not read.*sensors\.txt has several readings a minute but no seconds/,
  );
});
