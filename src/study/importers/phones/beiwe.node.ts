// Beiwe's downloads: <participant>/<stream>/<hour>.csv, as beiwe-backend names them.
import { quote } from '../../../core/errors.ts';
import type { Sensor } from '../../../core/records.ts';
import type { Row } from '../../row.ts';
import { parseTime } from '../../times.ts';
import type { Member } from '../archive/member.node.ts';
import type { Gathering, Platform, Stream } from './gathering.node.ts';
import { sameOnBoth, settleAcceleration } from './phone-kind.node.ts';
import { readReadings } from './readings.node.ts';
import { eachRow, stemOf, tablesAmong } from './tables.node.ts';

const XYZ = ['x', 'y', 'z'];
const SENSOR_OF: Record<string, Sensor> = { accelerometer: 'acc', gyro: 'gyro', magnetometer: 'mag' };
const STREAMS = [...Object.keys(SENSOR_OF), 'devicemotion', 'identifiers'];
const HOUR_NAME = /^(\d{4}-\d\d-\d\d)[ T_](\d\d)[_:](\d\d)[_:](\d\d)/;
const NO_ANSWER = ['NO_ANSWER_SELECTED', 'NOT_PRESENTED'];

/** A spreadsheet leaves this column as it is, or else rewrites it so that it no longer fits. */
function exactTime(row: Row): number | undefined {
  const text = row.text('utc_time');
  return /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d+$/.test(text) ? parseTime(text).wall : undefined;
}

const TIMED = { time: 'timestamp', tick: 1, exactTime };

/** iOS only. It is derived from the accelerometer and the gyroscope, and stands in where they were not recorded. */
async function readDeviceMotion(member: Member, id: string, gathering: Gathering): Promise<void> {
  const name = 'devicemotion';
  const values = ['gravity', 'user_accel', 'rotation_rate'].flatMap((part) =>
    XYZ.map((axis) => `${part}_${axis}`),
  );
  const open = (sensor: Sensor, since: string): ((row: Float64Array) => void) =>
    gathering.open({
      id,
      name,
      sensor,
      file: member.path,
      settle: (_, theirs) =>
        theirs.some((other) => other.sensor === sensor && other.name !== name)
          ? `skipped, as devicemotion’s ${sensor}, which is there unprocessed too`
          : { source: 'core-motion', since },
    });
  await readReadings(member, { ...TIMED, name, values }, gathering, () => {
    const acc = open('acc', 'only an iPhone writes it (gravity plus user_accel)');
    const gyro = open('gyro', 'only an iPhone writes it (rotation_rate)');
    const part = new Float64Array(4);
    return (row) => {
      part[0] = row[0];
      for (let axis = 1; axis <= 3; axis++) part[axis] = row[axis] + row[3 + axis];
      acc(part);
      for (let axis = 1; axis <= 3; axis++) part[axis] = row[6 + axis];
      gyro(part);
    };
  });
}

/** The apps replace commas in a text and quote nothing, so a cell that opens with a quote may not be a quoted one. */
function withQuotesMended(lines: string): string {
  if (!lines.startsWith('question id,')) return lines;
  return lines.replace(
    /(?<=^|,)(?:("(?:[^"\n]|"")*")(?=,|\r?$)|"[^,\r\n]*)/gm,
    (cell, proper) => proper ?? `"${cell.replaceAll('"', '""')}"`,
  );
}

/** One file is one submitted survey, and only its name has the time. */
async function readAnswers(member: Member, gathering: Gathering): Promise<void> {
  const [, date, ...clock] = HOUR_NAME.exec(stemOf(member)) ?? [];
  if (!date) return gathering.tell('skipped, as a file of answers with no time in its name');
  const [id, , survey] = member.parts.slice(-4);
  const answers = new Map<string, string>();
  const kind = {
    name: 'survey_answers',
    required: ['question id', 'question text', 'answer'],
    mend: withQuotesMended,
  };
  await eachRow(member, kind, gathering, (row) => {
    const [question, answer] = [row.text('question_text'), row.text('answer')];
    const item = question && !answers.has(question) ? question : `${question} ${row.required('question_id')}`;
    answers.set(item, NO_ANSWER.includes(answer) ? '' : answer);
  });
  if (answers.size > 0)
    gathering.surveys.push({ id, time: parseTime(`${date}T${clock.join(':')}`).wall, survey, answers });
}

/** A file outside the usual folders goes by its own name, and its person by the folder that it is in. */
function placeOf(member: Member, gathering: Gathering): { id: string; stream: string } {
  const { options } = gathering;
  const [outer, folder] = ['', '', ...member.parts].slice(-3);
  const stem = stemOf(member);
  if (STREAMS.includes(folder.toLowerCase())) return { id: outer, stream: folder.toLowerCase() };
  const told = STREAMS.find((name) =>
    options.sensor ? SENSOR_OF[name] === options.sensor : stem.toLowerCase().includes(name),
  );
  if (told && !options.participant)
    gathering.note(
      `All files that lie loose in ${quote(folder)} are taken to be one person’s, with that name.`,
      'loose',
    );
  return {
    id: folder,
    stream: told ?? (outer.startsWith('survey_') ? outer : HOUR_NAME.test(stem) ? folder : stem),
  };
}

export function beiwe(gathering: Gathering): Platform {
  const rawField: Stream['settle'] = () => ({
    source: 'core-motion',
    since: 'only an iPhone writes it (uncalibrated: the phone’s own field is in it)',
  });
  const settlers: Record<string, Stream['settle']> = {
    acc: settleAcceleration(gathering),
    gyro: sameOnBoth,
    mag: rawField,
  };
  return {
    title: 'Beiwe',
    ticks: 'milliseconds',
    layout: 'Its files lie in folders such as <participant>/accelerometer.',
    async readFolder(files) {
      for (const member of tablesAmong(files, gathering)) {
        const { id, stream: name } = placeOf(member, gathering);
        if (member.parts.at(-3) === 'survey_answers') await readAnswers(member, gathering);
        else if (!STREAMS.includes(name)) gathering.pass(name);
        else if (name === 'devicemotion') await readDeviceMotion(member, id, gathering);
        else if (name === 'identifiers')
          await eachRow(member, { name, required: ['device_os'] }, gathering, (row) =>
            gathering.listPhone(id, /android/i.test(row.required('device_os')) ? 'android' : 'ios'),
          );
        else {
          const sensor = SENSOR_OF[name];
          await readReadings(member, { ...TIMED, name, values: XYZ }, gathering, () =>
            gathering.open({ id, name, sensor, file: member.path, settle: settlers[sensor] }),
          );
        }
      }
    },
  };
}
