import { Random } from '../core/random.ts';
import { AXES, SENSORS } from '../core/records.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import type { Day, Span } from './day.ts';
import type { Person } from './person.ts';

const GRAVITY = 9.81;
const EARTH_FIELD = 48;
const INTERVAL = 12 * SECOND;

interface Activity {
  /** Deviations: acceleration in m/s², rotation in rad/s. */
  shake: number;
  turn: number;
  lux: number;
  minutes: number;
}

const RESTING: Activity = { shake: 0.03, turn: 0.005, lux: 150, minutes: 35 };
const IN_A_POCKET: Activity = { shake: 0.25, turn: 0.08, lux: 2, minutes: 20 };
const WALKING: Activity = { shake: 2, turn: 0.7, lux: 900, minutes: 6 };
const DRIVING: Activity = { shake: 0.7, turn: 0.1, lux: 400, minutes: 15 };
const ACTIVITIES = [
  RESTING,
  RESTING,
  RESTING,
  IN_A_POCKET,
  IN_A_POCKET,
  IN_A_POCKET,
  WALKING,
  WALKING,
  WALKING,
  DRIVING,
];
const RESTLESS = { shake: 0.5, turn: 0.3 };
const HANDLING = { shake: 4, turn: 2.5 };

function direction(random: Random): number[] {
  const vector = [random.normal(), random.normal(), random.normal()];
  return vector.map((part) => part / Math.hypot(...vector));
}

function isWithin(spans: readonly Span[], time: number): boolean {
  return spans.some((span) => time >= span[0] && time < span[1]);
}

/**
 * One day's readings, five a minute, in the order of `CHANNELS`. Everyday activity is drawn
 * without regard to events, so only `restless` and `handling` tie the sensors to them.
 */
export function* simulateMotion(
  person: Person,
  day: Day,
  seed: number,
): Generator<[time: number, values: number[]]> {
  const random = new Random(seed, 'motion', person.id, day.awake[0]);
  const absent = SENSORS.filter((sensor) => !person.sensors.includes(sensor)).flatMap(
    (sensor) => AXES[sensor],
  );
  let bout = { activity: RESTING, until: 0, down: [0, 0, 1], north: [1, 0, 0], lux: 0 };
  for (let time = day.awake[0]; time < day.awake[1]; time += INTERVAL) {
    if (time >= bout.until) {
      const activity = random.pick(ACTIVITIES);
      const until = time + random.exponential() * activity.minutes * MINUTE;
      bout = {
        activity,
        until,
        down: direction(random),
        north: direction(random),
        lux: activity.lux * Math.exp(random.normal()),
      };
    }
    // Restlessness comes in fits and starts, where walking is steady.
    const extra = isWithin(day.handling, time)
      ? HANDLING
      : isWithin(day.restless, time) && random.chance(0.35)
        ? RESTLESS
        : undefined;
    const shake = person.vigour * Math.hypot(bout.activity.shake, extra?.shake ?? 0);
    const turn = person.vigour * Math.hypot(bout.activity.turn, extra?.turn ?? 0);
    const values: number[] = [];
    for (const part of bout.down) values.push(random.normal(GRAVITY * part, shake));
    for (const _ of bout.down) values.push(random.normal(0, turn));
    for (const part of bout.north) values.push(random.normal(EARTH_FIELD * part, 0.5 + 6 * turn));
    values.push(bout.lux * Math.exp(random.normal(0, 0.1)));
    for (const channel of absent) values[channel] = Number.NaN;
    if (!isWithin(day.gaps, time)) yield [time, values];
  }
}
