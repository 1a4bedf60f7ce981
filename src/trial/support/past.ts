// What the rule needs of a person's earlier decision points. It is bounded, and plain JSON.
import type { Unavailable } from './availability.ts';

export interface Past {
  /** When they were randomised, or in the control arm would have been. */
  randomised: number[];
  /** The risks by `model` where only risk could stand in the way, and whether each point was taken. */
  risks: [risk: number, taken: number][];
  model: string | null;
  /** The messages sent or asked for. */
  shown: [time: number, id: string][];
}

/** More than any daily cap, and about a week of candidate points. */
const REMEMBERED = 100;

/** The reasons, with null for none, of a point at which only risk could stand in the way. */
const CANDIDATES = [null, 'low_risk', 'control_arm'];

export interface Decided {
  time: number;
  reason: Unavailable | null;
  risk: number | null;
  model: string | null;
  message: string | null;
}

export function emptyPast(): Past {
  return { randomised: [], risks: [], model: null, shown: [] };
}

/** Both arms get the outcome survey, so that being asked cannot pass for an effect. */
export function isMeasured({ reason }: Pick<Decided, 'reason'>): boolean {
  return reason === null || reason === 'control_arm';
}

export function noteShown(past: Past, time: number, id: string): void {
  past.shown = [...past.shown, [time, id] as [number, string]].sort((a, b) => a[0] - b[0]).slice(-REMEMBERED);
}

export function noteDecision(past: Past, decided: Decided): void {
  const { time, reason, risk, model, message } = decided;
  if (risk === null || !CANDIDATES.includes(reason)) return;
  // Two models' risks are not on one scale.
  const earlier = model === past.model ? past.risks.slice(1 - REMEMBERED) : [];
  past.risks = [...earlier, [risk, Number(isMeasured(decided))]];
  past.model = model;
  if (isMeasured(decided)) past.randomised = [...past.randomised, time].slice(-REMEMBERED / 2);
  if (message) noteShown(past, time, message);
}
