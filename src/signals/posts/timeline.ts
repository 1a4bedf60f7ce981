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

/** When the abstinence that a quit post tells of began. */
function startOf({ time, stated }: Sign): number {
  return time - (stated?.days ?? 0) * DAY;
}

/** Whether a quit post tells of a later start than the attempt's, by more than rounding explains. */
function isRecount(sign: Sign, attempt: Attempt): boolean {
  const { time, stated, admitsRelapse } = sign;
  if (!stated) return admitsRelapse === true;
  const ownSlack = (Math.max(1, stated.unit) + ROUNDING * stated.days) * DAY;
  const earlierSlack = attempt.isStated ? ROUNDING * (time - attempt.started) : 0;
  return startOf(sign) - attempt.started > ownSlack + earlierSlack;
}

function standing(attempts: readonly Attempt[]): Attempt | undefined {
  const last = attempts.at(-1);
  return last?.ending ? undefined : last;
}

function end(attempt: Attempt, ending: Attempt['ending'], endedBy: number | undefined): void {
  attempt.ending = ending;
  attempt.endedBy = endedBy;
}

/** A restart is only inferred. A count that reaches back past it shows that something was misread. */
function undoRestarts(attempts: Attempt[], sign: Sign): void {
  const missOf = ({ started }: Attempt): number => Math.abs(startOf(sign) - started);
  for (;;) {
    const [before, open] = [attempts.at(-2), standing(attempts)];
    if (!open || before?.ending !== 'restart') return;
    if (missOf(before) >= missOf(open) || isRecount(sign, before)) return;
    attempts.pop();
    end(before, undefined, undefined);
    before.lastSeen = open.lastSeen;
    for (const row of open.rows) before.rows.push(row);
  }
}

/** The attempt that a quit post belongs to: the standing one, or a new one. */
function attemptFor(attempts: Attempt[], sign: Sign): Attempt {
  if (sign.stated) undoRestarts(attempts, sign);
  const open = standing(attempts);
  if (open && !isRecount(sign, open)) return open;
  if (open) end(open, 'restart', Math.max(startOf(sign), open.lastSeen));
  const { time } = sign;
  const fresh = {
    started: time,
    isStated: false,
    lastSeen: time,
    ending: undefined,
    endedBy: undefined,
    rows: [],
  };
  attempts.push(fresh);
  return fresh;
}

/** `signs` are one author's, in order of time. An unclear post changes nothing. */
export function attemptsOf(signs: readonly Sign[]): Attempt[] {
  const attempts: Attempt[] = [];
  let lastSmoked = Number.NEGATIVE_INFINITY;
  for (const sign of signs) {
    if (sign.status === 'smoking') {
      const open = standing(attempts);
      if (open) end(open, 'relapse', sign.time);
      lastSmoked = sign.time;
    } else if (sign.status === 'quit') {
      const attempt = attemptFor(attempts, sign);
      // The first length stated is the shortest, and so the most exact.
      if (sign.stated && !attempt.isStated) {
        // No attempt reaches back past smoking or past the attempt before it, whatever its author counts.
        const earliest = Math.max(lastSmoked, attempts.at(-2)?.endedBy ?? lastSmoked);
        attempt.started = Math.max(earliest, Math.min(attempt.started, startOf(sign)));
        attempt.isStated = true;
      }
      attempt.lastSeen = sign.time;
      attempt.rows.push(sign.row);
    }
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
