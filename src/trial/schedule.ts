import { clamp } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import { type Clock, DAY, HOUR, isoDate, MINUTE } from '../core/time.ts';
import { type Dates, dayOf, phaseOn } from './phases.ts';
import type { Protocol, Schedule } from './protocol.ts';

export interface Sleeper extends Dates {
  clock: Clock;
  /** Local times of day, such as 07:30. */
  wakes: string;
  sleeps: string;
  seed: number;
}

export interface PlannedPrompt {
  /** The survey, the local date and a count. No clock change, journey or amendment makes a second of it. */
  id: string;
  survey: string;
  trigger: Schedule['trigger'];
  due: number;
  expires: number;
  /** Bedtime, or when the survey is next asked. */
  closes: number;
  postponeMinutes: number;
}

/** Between two random prompts, and between a prompt and sleep. */
const LEAST_GAP = 30 * MINUTE;

export function sinceMidnight(time: string): number {
  return Number(time.slice(0, 2)) * HOUR + Number(time.slice(3)) * MINUTE;
}

export function timeAwake({ wakes, sleeps }: Pick<Sleeper, 'wakes' | 'sleeps'>): number {
  return (sinceMidnight(sleeps) - sinceMidnight(wakes) + DAY) % DAY || DAY;
}

/** Those that are open on the local date `day`. Each opens two hours after waking. */
export function followUpsOn(day: number, { follow_ups: plan }: Protocol, person: Sleeper): PlannedPrompt[] {
  if (!plan || person.quitDate === null) return [];
  const quitDay = dayOf(person.quitDate);
  const waking = (after: number): number =>
    person.clock.instant((quitDay + after) * DAY + sinceMidnight(person.wakes));
  return plan.days
    .filter((after) => day >= quitDay + after && day < quitDay + after + plan.open_days)
    .map((after) => ({
      id: `${plan.survey}:day${after}`,
      survey: plan.survey,
      trigger: 'scheduled',
      due: waking(after) + 2 * HOUR,
      expires: waking(after + plan.open_days),
      closes: waking(after + plan.open_days),
      postponeMinutes: DAY / MINUTE,
    }));
}

/** The prompts of the waking day that begins on the local date `day`. */
export function promptsOn(day: number, protocol: Protocol, person: Sleeper): PlannedPrompt[] {
  const phase = phaseOn(day, protocol, person);
  const wakes = sinceMidnight(person.wakes);
  const afterWaking = (time: string): number => (sinceMidnight(time) - wakes + DAY) % DAY;
  const awake = timeAwake(person);
  const instantAt = (elapsed: number): number => person.clock.instant(day * DAY + wakes + elapsed);
  const [start, end] = [instantAt(0), instantAt(awake)];

  const duesOf = (schedule: Schedule): number[] => {
    if (schedule.trigger === 'scheduled') {
      const elapsed = schedule.at === 'bedtime' ? awake - HOUR : afterWaking(schedule.at);
      // A time in the night goes to the nearer end of the day.
      const isEarly = elapsed > (awake + DAY) / 2;
      return [isEarly ? start : instantAt(clamp(elapsed, 0, Math.max(0, awake - LEAST_GAP)))];
    }
    const random = new Random(person.seed, schedule.survey, day);
    const part = (end - start) / schedule.per_day;
    const room = part - Math.min(LEAST_GAP, part / 2);
    return Array.from(
      { length: schedule.per_day },
      (_, slot) => Math.floor((start + slot * part + random.uniform(0, room)) / MINUTE) * MINUTE,
    );
  };
  const all = Object.values(protocol.schedules)
    .filter(({ phases }) => phase && phases.includes(phase))
    .flatMap((schedule) => duesOf(schedule).map((due) => ({ schedule, due })))
    .sort((a, b) => a.due - b.due);
  return all.map(({ schedule: { survey, trigger, expires_minutes, postpone_minutes }, due }, index) => {
    const same = (part: typeof all): typeof all => part.filter(({ schedule }) => schedule.survey === survey);
    const next = same(all.slice(index + 1)).find((later) => later.due > due)?.due ?? end;
    return {
      id: `${survey}:${isoDate(day)}:${same(all.slice(0, index)).length + 1}`,
      survey,
      trigger,
      due,
      expires: Math.min(due + expires_minutes * MINUTE, next),
      closes: next,
      postponeMinutes: postpone_minutes,
    };
  });
}
