import type { Status } from '../../core/records.ts';
import { DAY } from '../../core/time.ts';
import type { Abstinence } from './text/abstinence.ts';

/** What one post shows. */
export interface Sign {
  row: number;
  time: number;
  status: Status;
  stated?: Pick<Abstinence, 'days' | 'unit'>;
  /** Whether it says that its author has just relapsed. */
  admitsRelapse?: boolean;
}

export interface Attempt {
  started: number;
  /** Whether a post gave its length. If none did, it started no later than `started`. */
  isStated: boolean;
  lastSeen: number;
  /** `relapse`: a later post shows smoking. `restart`: a later quit post tells of a new start. */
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
  let lastSmoked = Number.NEGATIVE_INFINITY;
  const earliest = (): number => Math.max(lastSmoked, attempts.at(-2)?.endedBy ?? lastSmoked);
  for (const { row, time, status, stated, admitsRelapse } of signs) {
    if (status === 'unclear') continue;
    if (status === 'smoking') {
      if (open) Object.assign(open, { ending: 'relapse', endedBy: time });
      [open, lastSmoked] = [undefined, time];
      continue;
    }
    const started = time - (stated?.days ?? 0) * DAY;
    const isRecount = (attempt: Attempt): boolean => {
      if (!stated) return admitsRelapse === true;
      const ownSlack = (Math.max(1, stated.unit) + ROUNDING * stated.days) * DAY;
      return (
        started - attempt.started > ownSlack + (attempt.isStated ? ROUNDING * (time - attempt.started) : 0)
      );
    };
    // A restart is only inferred. A count that reaches back past it shows that something was misread.
    for (
      let before = attempts.at(-2);
      open && stated && before?.ending === 'restart';
      before = attempts.at(-2)
    ) {
      if (Math.abs(started - before.started) >= Math.abs(started - open.started) || isRecount(before)) break;
      attempts.pop();
      open = Object.assign(before, {
        ending: undefined,
        endedBy: undefined,
        lastSeen: open.lastSeen,
        rows: [...before.rows, ...open.rows],
      });
    }
    if (open && isRecount(open)) {
      Object.assign(open, { ending: 'restart', endedBy: Math.max(started, open.lastSeen) });
      open = undefined;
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
      [open.started, open.isStated] = [Math.max(earliest(), Math.min(open.started, started)), true];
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
  const smoking = signs.filter(({ status }) => status === 'smoking');
  if (!last && smoking.some(({ admitsRelapse }) => admitsRelapse)) return 'after-relapse';
  if (!last) return smoking.length > 0 ? 'preparing' : 'unknown';
  if (last.ending) return 'after-relapse';
  return daysOf(last) < FIRST_DAYS ? 'first-days' : 'staying-quit';
}
