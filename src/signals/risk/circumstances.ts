// What the clock, the baseline and a person's own reports say of a moment. NaN is unknown.
import { type Clock, DAY, HOUR } from '../../core/time.ts';
import { type Cells, codeOf, type Memory } from './memory.ts';

export interface Subject {
  clock: Clock;
  /** The local date of the first smoke-free day, as days since 1970. */
  quitDay: number | undefined;
  baseline: Cells;
}

export const OF_TIME = [
  ...(['day_sin', 'day_cos', 'half_day_sin', 'half_day_cos', 'quarter_day_sin', 'quarter_day_cos'] as const),
  ...(['weekend', 'has_quit', 'early_days'] as const),
] as const;
export const OF_HISTORY = [
  ...(['own_rate', 'own_hour', 'usual_place', 'heaviness', 'soon_after_waking'] as const),
  ...(['just_smoked', 'smoked_lately', 'just_lapsed', 'lapsed_lately', 'craved_lately'] as const),
] as const;
export const CIRCUMSTANCES = [...OF_TIME, ...OF_HISTORY] as const;
export type Circumstance = (typeof CIRCUMSTANCES)[number];

/** Where a person's own rate starts: cigarettes a day, and how many days of reports that is worth. */
const SMOKER = { perDay: 10, days: 0.5 };
const QUITTER = { perDay: 0.5, days: 2 };
const RATE_HALF_LIFE_DAYS = 7;
/** Until there are more reports than this, all hours count as much the same. */
const EVEN_REPORTS = 12;
const WAKING_HOURS = 16;

/** An answer counts for less as it ages. */
export const ANSWER_FADES = 4 * HOUR;

export function freshness(age: number, fades: number): number {
  return age <= 0 ? 1 : Math.exp(-age / fades);
}

function numberIn(baseline: Cells, column: string): number {
  return baseline[column] === '' ? Number.NaN : Number(baseline[column]);
}

/** Cigarettes a day, over the reporting days on the same side of the quit date. Silent days do not count. */
function ownRate(
  { days }: Memory,
  { quitDay = Infinity, baseline }: Subject,
  today: number,
  hour: number,
): number {
  const hasQuit = today >= quitDay;
  const start = hasQuit ? QUITTER : SMOKER;
  const stated = hasQuit ? Number.NaN : numberIn(baseline, 'cigarettes_per_day');
  let cigarettes = start.days * (stated > 0 ? stated : start.perDay);
  let exposure = start.days;
  for (const [day, count] of days) {
    if (day >= quitDay !== hasQuit) continue;
    const weight = freshness(today - day, RATE_HALF_LIFE_DAYS / Math.LN2);
    cigarettes += weight * count;
    exposure += weight * (day < today ? 1 : hour / 24);
  }
  return cigarettes / exposure;
}

/** How many times as likely their reports are in the coming hour as in an average one. */
function ownHour({ hours }: Memory, hour: number): number {
  const now = Math.floor(hour);
  const past = hour - now;
  const at = (step: number): number => hours[(now + step + 24) % 24];
  const around = (step: number): number => 0.7 * at(step) + 0.15 * (at(step - 1) + at(step + 1));
  const coming = (1 - past) * around(0) + past * around(1);
  const total = hours.reduce((sum, count) => sum + count, EVEN_REPORTS);
  return (WAKING_HOURS * coming + EVEN_REPORTS) / total;
}

/** From 1 where they have just said that they are in a place where they usually smoke, to -1 in another. */
function usualPlace({ answers: { place } }: Memory, { baseline }: Subject, time: number): number {
  if (!place?.isCategory) return 0;
  for (const column in baseline) {
    if (!column.startsWith('smokes_') || codeOf(column.slice('smokes_'.length)) !== place.value) continue;
    return (2 * numberIn(baseline, column) - 1) * freshness(time - place.time, ANSWER_FADES);
  }
  return 0;
}

export function circumstancesAt(
  memory: Memory,
  subject: Subject,
  time: number,
): Record<Circumstance, number> {
  const wall = subject.clock.wall(time);
  const today = Math.floor(wall / DAY);
  const hour = (wall - today * DAY) / HOUR;
  const angle = (2 * Math.PI * hour) / 24;
  const daysQuit = today - (subject.quitDay ?? Infinity);
  const hasQuit = daysQuit >= 0;
  const since = (last: number | undefined, fades: number): number =>
    last === undefined ? 0 : freshness(time - last, fades);
  const { lastSmoked } = memory;
  // The last cigarette before quitting is no lapse.
  const lapsed = hasQuit && lastSmoked !== undefined && subject.clock.day(lastSmoked) >= today - daysQuit;
  return {
    day_sin: Math.sin(angle),
    day_cos: Math.cos(angle),
    half_day_sin: Math.sin(2 * angle),
    half_day_cos: Math.cos(2 * angle),
    quarter_day_sin: Math.sin(4 * angle),
    quarter_day_cos: Math.cos(4 * angle),
    // Day 0 was a Thursday.
    weekend: Number((today + 3) % 7 >= 5),
    has_quit: Number(hasQuit),
    early_days: hasQuit ? freshness(daysQuit, 7) : 0,
    own_rate: Math.log(ownRate(memory, subject, today, hour)),
    own_hour: Math.log(ownHour(memory, hour)),
    usual_place: usualPlace(memory, subject, time),
    heaviness: Math.log1p(numberIn(subject.baseline, 'cigarettes_per_day')),
    soon_after_waking: Math.exp(-Math.abs(numberIn(subject.baseline, 'minutes_to_first')) / 30),
    just_smoked: hasQuit ? 0 : since(lastSmoked, HOUR / 2),
    smoked_lately: hasQuit ? 0 : since(lastSmoked, 3 * HOUR),
    just_lapsed: lapsed ? since(lastSmoked, 2 * HOUR) : 0,
    lapsed_lately: lapsed ? since(lastSmoked, DAY) : 0,
    craved_lately: since(memory.lastCraving, 2 * HOUR),
  };
}
