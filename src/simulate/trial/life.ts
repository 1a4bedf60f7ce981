// What a simulated person's day would hold with no help at all.
import { Random } from '../../core/random.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { eventTimes, type Span } from '../day.ts';
import type { Simulation } from '../options.ts';
import type { Person } from '../person.ts';

const CAUSES = ['stress', 'alcohol', 'smoker'] as const;

/** An hour or more in which the person is likely to smoke, and their answers and movement show it. */
export interface Spell {
  span: Span;
  cause: (typeof CAUSES)[number];
}

export interface Life {
  awake: Span;
  spells: Spell[];
  cigarettes: number[];
  cravings: number[];
}

export type Nature = Pick<Simulation, 'seed' | 'routine'>;

const SPELLS_A_DAY = 2;
const LAPSES_AN_HOUR_IN_A_SPELL = 0.9;
const CRAVINGS_AN_HOUR_IN_A_SPELL = 0.3;
const SHARE_WHO_STAY_QUIT = 0.2;

function timesIn([from, until]: Span, perHour: number, random: Random): number[] {
  const times: number[] = [];
  const next = (time: number): number => time + (random.exponential() * HOUR) / perHour;
  for (let time = next(from); time < until; time = next(time)) times.push(Math.ceil(time / SECOND) * SECOND);
  return times;
}

/** How readily they lapse, around 1. Some never do. */
function proneness({ id }: Person, daysQuit: number, seed: number): number {
  const random = new Random(seed, 'proneness', id);
  const [own, staysQuit] = [Math.exp(random.normal(0, 0.4)), random.chance(SHARE_WHO_STAY_QUIT)];
  return staysQuit ? 0 : own * (0.6 + 0.4 * Math.exp(-daysQuit / 14));
}

export function lifeOn(person: Person, day: number, { seed, routine }: Nature): Life {
  const random = new Random(seed, 'life', person.id, day);
  const at = (hour: number): number => person.clock.instant(day * DAY + hour * HOUR);
  const awake: Span = [at(person.wakes), at(person.sleeps)];
  const spells = eventTimes(SPELLS_A_DAY, person, awake, routine, random).map(
    (from): Spell => ({
      span: [from, Math.min(awake[1], from + random.uniform(90, 200) * MINUTE)],
      cause: random.pick(CAUSES),
    }),
  );
  const inSpells = (perHour: number): number[] =>
    spells.flatMap(({ span }) => timesIn(span, perHour, random));
  const daysQuit = day - (person.quitDay ?? Infinity);
  const scale = daysQuit < 0 ? 1.5 : proneness(person, daysQuit, seed);
  const usual = daysQuit < 0 ? 0.6 * person.cigarettesPerDay : scale * person.lapsesPerDay;
  return {
    awake,
    spells,
    cigarettes: [
      ...eventTimes(usual, person, awake, routine, random),
      ...inSpells(scale * LAPSES_AN_HOUR_IN_A_SPELL),
    ],
    cravings: daysQuit < 0 ? [] : inSpells(CRAVINGS_AN_HOUR_IN_A_SPELL),
  };
}
