// AWARE's database tables, each saved as a file that holds every phone's rows.
import { UnlitError } from '../../../core/errors.ts';
import type { Sensor } from '../../../core/records.ts';
import { MINUTE, SECOND, zoneNamed } from '../../../core/time.ts';
import type { Member } from '../archive/member.node.ts';
import { DUPLICATE } from '../importer.ts';
import type { Gathering, Platform, Stream, Survey, Timed } from './gathering.node.ts';
import { sameOnBoth, settleAcceleration } from './phone-kind.node.ts';
import { readReadings } from './readings.node.ts';
import { eachRow, instantIn, stemOf, tablesAmong } from './tables.node.ts';

const [ID, TIME] = ['device_id', 'timestamp'];
const XYZ = ['double_values_0', 'double_values_1', 'double_values_2'];
const SENSOR_OF: Record<string, Sensor> = {
  accelerometer: 'acc',
  gyroscope: 'gyro',
  magnetometer: 'mag',
  light: 'light',
};
/** Other tables have the same columns, so only a name tells them apart. Those called sensor_… describe hardware. */
const TABLE =
  /(?<![a-z]|linear.?|sensor.)(accelerometer|gyroscope|magnetometer|light|timezone|esms?|aware.device)(?![a-z])/;
const ANSWERED = 2;
const LONGEST_PAUSE = 10 * MINUTE;

interface Answer extends Timed {
  shown: number;
  trigger: string;
  item: string;
  answer: string;
}

function questionIn(json: string): string {
  try {
    const { esm_title, esm_instructions } = [JSON.parse(json)].flat().map((own) => own.esm ?? own)[0];
    return [esm_title, esm_instructions].filter(Boolean).join(' ');
  } catch {
    throw new UnlitError('bad-input', 'The esm_json is not a question.', 'Check that the export is whole.');
  }
}

/** A row is one question. Those that were queued together and answered in one sitting are one survey. */
function addSurveys(answers: Answer[], gathering: Gathering): void {
  const open = new Map<string, { shown: number; survey: Survey }>();
  for (const { id, time, shown, trigger, item, answer } of answers.sort((a, b) => a.time - b.time)) {
    const { shown: before = 0, survey } = open.get(id) ?? {};
    if (survey?.answers.get(item) === answer && survey.time === time) gathering.tell(DUPLICATE);
    else if (
      survey &&
      !survey.answers.has(item) &&
      Math.abs(shown - before) < SECOND &&
      time - survey.time < LONGEST_PAUSE
    ) {
      survey.time = time;
      survey.answers.set(item, answer);
    } else {
      const next = { id, time, survey: trigger, answers: new Map([[item, answer]]) };
      open.set(id, { shown, survey: next });
      gathering.surveys.push(next);
    }
  }
}

async function readAnswers(member: Member, gathering: Gathering): Promise<void> {
  const answeredAt = 'double_esm_user_answer_timestamp';
  const required = [ID, TIME, 'esm_json', 'esm_status', 'esm_user_answer', answeredAt];
  // MySQL escapes a quote with a backslash.
  const mend = (lines: string): string =>
    lines.includes('"{\\"') ? lines.replace(/\\(["\\])/g, (_, own) => (own === '"' ? '""' : own)) : lines;
  const answers: Answer[] = [];
  await eachRow(member, { name: 'esms', required, mend }, gathering, (row) => {
    if (row.numeric('esm_status') !== ANSWERED)
      return gathering.tell('skipped, as a question that was not answered');
    const trigger = row.text('esm_trigger');
    answers.push({
      id: row.required(ID),
      time: instantIn(row, answeredAt, 1),
      shown: instantIn(row, TIME, 1),
      trigger,
      item: questionIn(row.text('esm_json')) || trigger,
      answer: row.text('esm_user_answer'),
    });
  });
  addSurveys(answers, gathering);
}

async function readZones(member: Member, gathering: Gathering): Promise<void> {
  await eachRow(member, { name: 'timezone', required: [ID, TIME, 'timezone'] }, gathering, (row) => {
    // iOS describes it, as in "Local Time Zone (Asia/Tokyo (JST) offset 32400)".
    const zone = row.required('timezone').replace(/^(?:Local Time Zone \()?(\S+) \(.*/, '$1');
    zoneNamed(zone);
    gathering.zones.push({ id: row.required(ID), time: instantIn(row, TIME, 1), zone });
  });
}

function tableOf(member: Member, { options }: Gathering): string | undefined {
  if (options.sensor) return Object.keys(SENSOR_OF).find((name) => SENSOR_OF[name] === options.sensor);
  const folder = member.parts.at(-2)?.toLowerCase() ?? '';
  return (
    TABLE.exec(stemOf(member).toLowerCase())?.[1] ?? (Object.hasOwn(SENSOR_OF, folder) ? folder : undefined)
  );
}

export function aware(gathering: Gathering): Platform {
  const settlers: Record<Sensor, Stream['settle']> = {
    acc: settleAcceleration(gathering),
    gyro: sameOnBoth,
    mag: () => ({
      source: 'android',
      since: 'Android and iOS both use that unit (an iPhone’s has the phone’s own field in it)',
    }),
    light: () => ({ source: 'android', since: 'its column says so' }),
  };
  return {
    title: 'AWARE',
    ticks: 'milliseconds',
    layout: 'Its files are named after their tables, such as accelerometer.csv.',
    async readFolder(files) {
      for (const member of tablesAmong(files, gathering)) {
        const name = tableOf(member, gathering);
        if (!name) gathering.pass(stemOf(member));
        else if (name === 'timezone') await readZones(member, gathering);
        else if (name.startsWith('esm')) await readAnswers(member, gathering);
        else if (name.startsWith('aware'))
          await eachRow(member, { name, required: [ID, 'manufacturer'] }, gathering, (row) =>
            gathering.listPhone(
              row.required(ID),
              row.required('manufacturer') === 'Apple' ? 'ios' : 'android',
            ),
          );
        else {
          const sensor = SENSOR_OF[name];
          const values = sensor === 'light' ? ['double_light_lux'] : XYZ;
          await readReadings(member, { name, time: TIME, tick: 1, values, id: ID }, gathering, ([id]) =>
            gathering.open({ id, name, sensor, file: member.path, settle: settlers[sensor] }),
          );
        }
      }
    },
  };
}
