import { inPieces } from '../core/csv.ts';
import { CHANNELS } from '../core/records.ts';
import { isoDate, isoTime } from '../core/time.ts';
import { type Day, simulateDay } from './day.ts';
import { simulateMotion } from './motion.ts';
import { QUIT_WINDOW_DAYS, type Simulation } from './options.ts';
import { type Person, simulatePerson } from './person.ts';

/** Thousandths for acceleration and rotation, tenths for the magnetic field and light. */
const PRECISION = CHANNELS.map((name) => (/^(acc|gyro)/.test(name) ? 1000 : 10));
const KEPT_CELLS = 30_000;
/** By precision, the cells of all but the largest values, as printing a number costs more than drawing it. */
const printed = new Map(
  [1000, 10].map((precision) => [precision, new Array<string>(2 * KEPT_CELLS).fill('')]),
);
const PRINTED = PRECISION.map((precision) => printed.get(precision) as string[]);

function cellOf(value: number, channel: number): string {
  if (Number.isNaN(value)) return ',';
  const units = Math.round(value * PRECISION[channel]);
  if (Math.abs(units) >= KEPT_CELLS) return `,${units / PRECISION[channel]}`;
  PRINTED[channel][units + KEPT_CELLS] ||= `,${units / PRECISION[channel]}`;
  return PRINTED[channel][units + KEPT_CELLS];
}

function* sensorLines(person: Person, day: Day, seed: number): Generator<string> {
  for (const [time, values] of simulateMotion(person, day, seed)) {
    let line = `${person.id},${isoTime(time)}`;
    for (let channel = 0; channel < values.length; channel++) line += cellOf(values[channel], channel);
    yield line;
  }
}

/** The files of a simulated study, each made as it is read. */
export function simulatedFiles(
  simulation: Simulation,
  onProgress?: (share: number) => void,
): Record<string, Iterable<string>> {
  const people = Array.from({ length: simulation.people }, (_, index) => simulatePerson(index, simulation));
  function* daily(
    header: string,
    lines: (person: Person, day: Day) => Iterable<string>,
    report?: typeof onProgress,
  ): Generator<string> {
    yield header;
    for (const [index, person] of people.entries()) {
      for (const day of person.days) yield* lines(person, simulateDay(person, day, simulation));
      report?.((index + 1) / people.length);
    }
  }
  return {
    'study.yaml': inPieces([
      'format: 1',
      'simulated: true',
      `quit_window_days: ${QUIT_WINDOW_DAYS}`,
      `simulation: ${JSON.stringify(simulation)}`,
    ]),
    'participants.csv': inPieces([
      'participant,timezone,quit_date,age,sex',
      ...people.map(({ id, timezone, quitDay, age, sex }) =>
        [id, timezone, quitDay && isoDate(quitDay), age, sex].join(),
      ),
    ]),
    'events.csv': inPieces(
      daily('participant,time,event,level', ({ id }, { reports }) =>
        reports.map(({ time, event, level }) => [id, isoTime(time), event, level].join()),
      ),
    ),
    'surveys.csv': inPieces(
      daily('participant,time,survey,trigger', ({ id }, { checkIn }) =>
        checkIn ? [`${id},${isoTime(checkIn)},evening,scheduled`] : [],
      ),
    ),
    'sensors.csv': inPieces(
      daily(
        `participant,time,${CHANNELS}`,
        (person, day) => sensorLines(person, day, simulation.seed),
        onProgress,
      ),
    ),
  };
}
