// Keeps what is shown calm, though a network's output jitters from frame to frame.
import { clamp } from '../../../../core/numbers.ts';
import type { Look } from '../worker/photos.ts';

/** After this long, the picture from before a change counts for about a third. */
const SETTLING_MS = 500;
const RISK_STEP = 0.05;
/** More than half a step, so that a risk between two steps does not flip between them. */
const LEAST_CHANGE = 0.04;

/** A running mean that takes as long to settle at any frame rate. */
export function blended(before: Look | undefined, next: Look, elapsedMs: number): Look {
  if (!before) return next;
  const share = 1 - Math.exp(-elapsedMs / SETTLING_MS);
  const towards = (from: number, to: number): number => from + share * (to - from);
  const logOdds = Object.entries(next.logOdds).map(([name, to]) => [name, towards(before.logOdds[name], to)]);
  return {
    logOdds: Object.fromEntries(logOdds),
    embedding: next.embedding.map((to, i) => towards(before.embedding[i], to)),
    heat: next.heat.map((to, i) => towards(before.heat[i], to)),
  };
}

/** In steps of 5, and never 0 or 100: no model is certain. */
export function steadyPercent(shown: number | undefined, risk: number): number {
  if (shown !== undefined && Math.abs(risk - shown / 100) < LEAST_CHANGE) return shown;
  return clamp(5 * Math.round(risk / RISK_STEP), 5, 95);
}
