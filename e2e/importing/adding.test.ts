import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { check } from '../../src/api/index.node.ts';
import { contentsOf, folderWith } from '../support/files.ts';
import { awareCsv, beiweCsv, imported, loggerCsv, metadataCsv, NOON, resting } from './support.ts';

const download = (count) => ({ 'x7/accelerometer/1.csv': beiweCsv(resting(-0.987654321, count)) });
const recording = { 'Metadata.csv': metadataCsv('android'), 'Gyroscope.csv': loggerCsv(resting(0.5, 1)) };

test('a second platform and person join a study only with --append, and change nothing that it holds', async () => {
  const { out } = await imported('beiwe', download(2), { participant: 'p1' });
  writeFileSync(
    join(out, 'participants.csv'),
    '\uFEFFParticipant;Quit date;Note\r\np1;20.05.2024;"two\r\nlines"',
  );
  const before = contentsOf(out);
  await expect(imported('sensor-logger', recording, { out })).rejects.toThrow(/sensors\.csv: .*--append/);
  expect(contentsOf(out)).toEqual(before);

  const { text } = await imported('sensor-logger', recording, { out, participant: 'p2', append: true });
  expect(text('participants')).toBe(
    '\uFEFFParticipant;Quit date;Note;timezone\r\np1;20.05.2024;"two\r\nlines";\np2;;;Europe/London\n',
  );
  expect(text('sensors')).toBe(`participant,time,acc_x,acc_y,acc_z,gyro_x,gyro_y,gyro_z
p1,2024-05-13T12:00:00.000Z,0,0,9.68558,,,
p1,2024-05-13T12:00:01.000Z,0,0,9.68558,,,
p2,2024-05-13T12:00:00.000Z,,,,0,0,0.5
`);
  expect((await check(out)).participants.map(({ quitDate }) => quitDate ?? null)).toEqual([
    '2024-05-20',
    null,
  ]);
});

test('a later download adds only what is new', async () => {
  const answers = {
    'x7/survey_answers/a/2024-05-13 12_00_00.csv': 'question id,question text,answer\n1,Urge,3',
  };
  const { out } = await imported('beiwe', { ...download(3), ...answers }, { timezone: 'UTC' });
  const later = { ...download(5), ...answers };
  const { remarks, written } = await imported('beiwe', later, { out, append: true, timezone: 'UTC' });
  expect([remarks, written]).toEqual([
    { 'merged as duplicate of what the study has': 4 },
    { 'sensors.csv': 2 },
  ]);
  expect(contentsOf(out)).toEqual(contentsOf((await imported('beiwe', later, { timezone: 'UTC' })).out));
});

test('a study’s own tables are respected', async () => {
  const listed = folderWith({ 'participants.csv': 'participant,age\nann,40\n' });
  await expect(imported('beiwe', download(2), { out: listed })).rejects.toThrow(
    /participants\.csv: "x7" is not in this table.*--participant/,
  );
  expect((await imported('sensor-logger', recording, { out: listed })).written).toEqual({
    'timezones.csv': 1,
    'sensors.csv': 1,
  });

  const unlisted = folderWith({ 'events.csv': `participant,time,event\nbob,${NOON},smoke\n` });
  await imported('sensor-logger', recording, { out: unlisted });
  expect((await check(unlisted)).people).toBe(2);

  const fromRedcap = folderWith({ 'participants.csv': 'record_id,age,intake_complete\nann,40,2\n' });
  const { text } = await imported('beiwe', download(2), { out: fromRedcap, append: true });
  expect(text('participants')).toBe('record_id,age,intake_complete,timezone\nann,40,2,\nx7,,,\n');

  const inG = folderWith({ 'study.yaml': 'table_units: acc=g', 'sensors.csv': 'participant,time,acc_x\n' });
  await expect(imported('beiwe', download(2), { out: inG, append: true })).rejects.toThrow('acc is in g');

  const packed = folderWith({ 'sensors.csv.gz': gzipSync(`participant,time,light\nann,${NOON},1\n`) });
  await expect(imported('sensor-logger', recording, { out: packed, append: true })).rejects.toThrow(
    'Rows cannot be added',
  );
});

test('--ids names several people, and joins one person’s phones', async () => {
  const files = {
    'gyroscope.csv': awareCsv(
      ['old', 'new', 'other'].map((id, second) => [NOON + 1000 * second, 1, 2, 3, id]),
    ),
  };
  await expect(imported('aware', files, { participant: 'p1' })).rejects.toThrow(
    /"new", "old" and "other".*--ids/,
  );
  const ids = join(folderWith({ 'ids.csv': 'ID;Participant\nold;007\nnew;007\n' }), 'ids.csv');
  const { rows, people, notes } = await imported('aware', files, { ids });
  expect([people, rows().map(({ participant }) => participant)]).toEqual([2, ['007', '007', 'other']]);
  expect(notes[0]).toContain('lacks "other"');
});

test('a new column’s name may hold a comma, and the study’s cells may hold quotes', async () => {
  const rows = [`ann,${NOON},5" long`, `ann,${NOON + 1000},"two\nlines"`];
  const out = folderWith({ 'surveys.csv': `participant,time,note\n${rows.join('\n')}\n` });
  const mine = { 'surveys.csv': 'participant,time,"Urge, today"\nann,2024-05-14T12:00Z,-1e-3' };
  expect((await imported('table', mine, { out, append: true })).text('surveys')).toBe(
    `participant,time,note,"urge,_today"\n${rows.join(',\n')},\nann,2024-05-14T12:00:00Z,,-1e-3\n`,
  );
});

test('a recording from another zone says that the zone holds from then on', async () => {
  const { out } = await imported('sensor-logger', recording);
  const abroad = { ...recording, 'Metadata.csv': metadataCsv('android', '', 'ann', 'Asia/Tokyo') };
  const notesOn = async (files) => (await imported('sensor-logger', files, { out, append: true })).notes;
  expect(await notesOn(recording)).toEqual([]);
  expect(await notesOn(abroad)).toEqual([expect.stringContaining('"ann" is now in Asia/Tokyo')]);
});
