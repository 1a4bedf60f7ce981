import type { Numbers } from '../../core/numbers.ts';
import type { Scorer } from './card.ts';
import { personalLogOdds, type Sight } from './personal.ts';

type Output = Scorer['outputs'][number];

/** What a model's graph gives for one photo. */
export interface Raw {
  output: Numbers;
  embedding?: Numbers;
}

/** Calibrates output number `output`. */
export function sightIn(
  raw: Raw,
  output: number,
  { slope, intercept }: Pick<Output, 'slope' | 'intercept'>,
): Sight {
  return { embedding: raw.embedding ?? [], logOdds: slope * raw.output[output] + intercept };
}

/** A saved model's log-odds, with the correction that `unlit personalise` may have put in it. */
export function logOddsIn(raw: Raw, output: number, saved: Output): number {
  const sight = sightIn(raw, output, saved);
  return saved.personal ? personalLogOdds(saved.personal, sight) : sight.logOdds;
}
