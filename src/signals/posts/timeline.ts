import type { Status } from '../../core/records.ts';
import { DAY } from '../../core/time.ts';
import type { Abstinence } from './text/abstinence.ts';

/** What one post shows. */
export interface Sign {
  row: number;
  time: number;
  status: Status;
  stated?: Pick<Abstinence, 'days' | 'unit'>;
}

export interface Attempt {
  started: number;
  /** Whether a post gave its length. If none did, it started no later than `started`. */
  isStated: boolean;
  lastSeen: number;
  /** `relapse`: a later post shows smoking. `restart`: a later post counts from a new start. */
  ending: 'relapse' | 'restart' | undefined;
  /** The instant by which it had ended. */
  endedBy: number | undefined;
  rows: number[];
}

export type Stage = 'unknown' | 'preparing' | 'first-days' | 'staying-quit' | 'after-relapse';

export const FIRST_DAYS = 14;
/** People round: "a month" may be six weeks. */
const ROUNDING = 0.2;

/** `signs` are one author's, in order of time. An unclear post changes nothing. */
export function attemptsOf(signs: readonly Sign[]): Attempt[] {
  const attempts: Attempt[] = [];
  let open: Attempt | undefined;
  // No attempt reaches back past smoking or past the attempt before it, whatever its author counts.
  let earliest = Number.NEGATIVE_INFINITY;
  for (const { row, time, status, stated } of signs) {
    if (status === 'unclear') continue;
    if (status === 'smoking') {
      if (open) Object.assign(open, { ending: 'relapse', endedBy: time });
      [open, earliest] = [undefined, time];
      continue;
    }
    const started = time - (stated?.days ?? 0) * DAY;
    const slack = stated
      ? (Math.max(1, stated.unit) + ROUNDING * stated.days) * DAY
      : Number.POSITIVE_INFINITY;
    // Longer ago than the author now counts, they were already abstinent.
    if (open && started - slack > open.started + (open.isStated ? ROUNDING * (time - open.started) : 0)) {
      Object.assign(open, { ending: 'restart', endedBy: Math.max(started, open.lastSeen) });
      [open, earliest] = [undefined, open.lastSeen];
    }
    if (!open) {
      open = {
        started: time,
        isStated: false,
        lastSeen: time,
        ending: undefined,
        endedBy: undefined,
        rows: [],
      };
      attempts.push(open);
    }
    // The first length stated is the shortest, and so the most exact.
    if (stated && !open.isStated)
      [open.started, open.isStated] = [Math.max(earliest, Math.min(open.started, started)), true];
    open.lastSeen = time;
    open.rows.push(row);
  }
  return attempts;
}

/** The days that an attempt is known to have lasted. */
export function daysOf({ started, lastSeen }: Attempt): number {
  return (lastSeen - started) / DAY;
}

/** As of the author's last post that showed a status. Silence since then is not abstinence. */
export function stageOf(signs: readonly Sign[], attempts: readonly Attempt[]): Stage {
  const last = attempts.at(-1);
  if (!last) return signs.some(({ status }) => status === 'smoking') ? 'preparing' : 'unknown';
  if (last.ending) return 'after-relapse';
  return daysOf(last) < FIRST_DAYS ? 'first-days' : 'staying-quit';
}
