import { clamp } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import type { Sensor } from '../core/records.ts';
import { Clock, DAY, zoneNamed } from '../core/time.ts';
import { QUIT_WINDOW_DAYS, type Simulation } from './options.ts';

const ZONES = ['Europe/London', 'America/New_York', 'Europe/Berlin', 'America/Chicago'];
/** A Monday, a little before the clocks change on both sides of the Atlantic. */
const FIRST_DAY = Date.UTC(2025, 2, 3) / DAY;

export interface Person {
  id: string;
  timezone: string;
  clock: Clock;
  age: number;
  sex: 'female' | 'male';
  /** Local dates, as days since 1970. */
  days: number[];
  quitDay: number | undefined;
  /** Local hours. */
  wakes: number;
  sleeps: number;
  usualHours: number[];
  cigarettesPerDay: number;
  lapsesPerDay: number;
  sensors: Sensor[];
  /** How strongly they move, around 1. */
  vigour: number;
}

export function simulatePerson(index: number, { seed, baselineDays, afterDays }: Simulation): Person {
  const random = new Random(seed, 'person', index);
  const timezone = random.pick(ZONES);
  const start = FIRST_DAY + random.below(14);
  const length = baselineDays + (afterDays > 0 ? QUIT_WINDOW_DAYS + afterDays : 0);
  const wakes = random.uniform(6, 8.5);
  const sleeps = random.uniform(21.5, 23.3);
  // iPhones give no light, and cheap phones have no gyroscope.
  const sensors: Sensor[] = ['acc', 'mag'];
  if (index % 7 !== 5) sensors.push('gyro');
  if (index % 3 !== 2) sensors.push('light');
  return {
    id: `sim${String(index + 1).padStart(3, '0')}`,
    timezone,
    clock: new Clock(zoneNamed(timezone)),
    age: Math.round(clamp(random.normal(38, 12), 18, 75)),
    sex: random.chance(0.55) ? 'female' : 'male',
    days: Array.from({ length }, (_, day) => start + day),
    quitDay: afterDays > 0 ? start + baselineDays + QUIT_WINDOW_DAYS : undefined,
    wakes,
    sleeps,
    usualHours: [
      wakes + 0.7,
      random.normal(10.5, 0.2),
      random.normal(13, 0.2),
      random.normal(18, 0.3),
      sleeps - 1.5,
    ],
    cigarettesPerDay: random.uniform(6, 18),
    lapsesPerDay: random.uniform(0, 0.8),
    sensors,
    vigour: random.uniform(0.75, 1.3),
  };
}
