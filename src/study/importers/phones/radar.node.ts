// RADAR-base's output: <project>/<user>/<topic>/<hour>.csv.gz, with the fields of RADAR-Schemas.
import { UnlitError } from '../../../core/errors.ts';
import type { Sensor } from '../../../core/records.ts';
import { HOUR, isoTime, SECOND, zoneNamed } from '../../../core/time.ts';
import { columnName } from '../../cells.ts';
import type { Member } from '../archive/member.node.ts';
import type { Conversion, Gathering, Platform } from './gathering.node.ts';
import { readReadings } from './readings.node.ts';
import { eachRow, instantIn, stemOf, tablesAmong } from './tables.node.ts';

const [USER, TIME] = ['key.userId', 'value.time'];
const XYZ = ['value.x', 'value.y', 'value.z'];
const TOPICS: Record<string, [Sensor, string[]]> = {
  android_phone_acceleration: ['acc', XYZ],
  android_phone_gyroscope: ['gyro', XYZ],
  android_phone_magnetic_field: ['mag', XYZ],
  android_phone_light: ['light', ['value.light']],
  sensorkit_acceleration: ['acc', XYZ],
  sensorkit_rotation_rate: ['gyro', XYZ],
  sensorkit_ambient_light: ['light', ['value.lux']],
};
const ZONES = 'application_time_zone';
const KNOWN = [...Object.keys(TOPICS), ZONES];
/** Of the questionnaire app's topics, these hold no answers. */
const QUESTIONNAIRE = /^questionnaire_(?!completion_log|timezone|app_event)/;

const ANDROID: Conversion = { source: 'android-in-g', since: 'its schema says so' };
const SENSOR_KIT: Conversion = { source: 'core-motion', since: 'its schema says so, and SensorKit is iOS' };

function topicOf(member: Member, { options: { sensor, phone } }: Gathering): string {
  const stem = stemOf(member).toLowerCase();
  // A file that was zipped by itself lies one level deeper.
  const folder = member.parts.at(member.parts.at(-2) === member.parts.at(-1) ? -3 : -2) ?? '';
  if (KNOWN.includes(folder.toLowerCase())) return folder.toLowerCase();
  if (!sensor) return KNOWN.find((topic) => stem.includes(topic)) ?? (/^\d/.test(stem) ? folder : stem);
  if (sensor === 'acc' && !phone)
    throw new UnlitError(
      'usage',
      'Without its topic, the sign of this acceleration cannot be told.',
      'Pass --phone android or --phone ios.',
      { file: member.path },
    );
  const topics = Object.keys(TOPICS).filter((topic) => TOPICS[topic][0] === sensor);
  return topics.at(phone === 'ios' ? -1 : 0) as string;
}

/** Where there is one, a name that R, Python and spreadsheets take too. Its sign is the offset's opposite. */
function zoneOf(offset: number): string {
  const [hours, ahead] = [Math.abs(offset) / HOUR, offset > 0];
  if (hours === 0) return 'UTC';
  if (Number.isInteger(hours)) return `Etc/GMT${ahead ? '-' : '+'}${hours}`;
  return `${ahead ? '+' : '-'}${isoTime(Math.abs(offset)).slice(11, 16)}`;
}

async function readOffsets(member: Member, gathering: Gathering): Promise<void> {
  const { timezone } = gathering.options;
  await eachRow(member, { name: ZONES, required: [USER, TIME, 'value.offset'] }, gathering, (row) => {
    const [time, seconds] = [instantIn(row, TIME, SECOND), row.numeric('value_offset')];
    if (!(Math.abs(seconds * SECOND) <= 14 * HOUR))
      throw new UnlitError('bad-input', 'This is not a possible offset.', 'Correct it.');
    // The phone reports an offset now and then, where a named zone knows when the clocks change.
    const zone =
      timezone && zoneNamed(timezone)(time) === seconds * SECOND ? timezone : zoneOf(seconds * SECOND);
    gathering.zones.push({ id: row.required(columnName(USER)), time, zone });
    gathering.converted(`${ZONES}: ${seconds} s ahead of UTC as the zone ${zone}`);
  });
}

async function readAnswers(member: Member, name: string, gathering: Gathering): Promise<void> {
  const completed = 'value.timeCompleted';
  await eachRow(member, { name, required: [USER, completed, 'value.answers.0.value'] }, gathering, (row) => {
    const survey = row.text('value_name') || name;
    const answers = new Map<string, string>();
    for (const [column, answer] of Object.entries(row.record())) {
      const index = /^value_answers_(\d+)_value$/.exec(column)?.[1];
      if (index === undefined || answer === '') continue;
      // Older versions of the app name no question.
      answers.set(row.text(columnName(`value.answers.${index}.questionId`)) || `${survey} ${index}`, answer);
    }
    gathering.surveys.push({
      id: row.required(columnName(USER)),
      time: instantIn(row, completed, SECOND),
      survey,
      answers,
    });
  });
}

async function readSensor(member: Member, name: string, gathering: Gathering): Promise<void> {
  const [sensor, values] = TOPICS[name];
  const isApple = name.startsWith('sensorkit');
  const settle = (): Conversion => (isApple ? SENSOR_KIT : ANDROID);
  const kind = { name, time: TIME, tick: SECOND, values, id: USER, device: 'value.device' };
  await readReadings(member, kind, gathering, ([id, device = '']) =>
    /watch/i.test(device)
      ? () => gathering.tell('skipped, as a reading of a watch')
      : gathering.open({ id, name, sensor, file: member.path, settle }),
  );
}

export function radar(gathering: Gathering): Platform {
  return {
    title: 'RADAR-base',
    ticks: 'seconds',
    layout: 'Its CSV files lie in folders such as <user>/android_phone_acceleration.',
    async readFolder(files) {
      for (const member of tablesAmong(files, gathering)) {
        const topic = topicOf(member, gathering);
        if (topic === ZONES) await readOffsets(member, gathering);
        else if (KNOWN.includes(topic)) await readSensor(member, topic, gathering);
        else if (QUESTIONNAIRE.test(topic)) await readAnswers(member, topic, gathering);
        else gathering.pass(topic);
      }
    },
  };
}
