import { studentBeyond } from '../core/distributions.ts';
import { mean, standardDeviation } from '../core/numbers.ts';

export interface PairedTest {
  difference: number;
  t: number;
  /** Two-sided. */
  p: number;
}

/** Student's test of the mean of `a − b`, over the pairs in which both are known. */
export function pairedTest(a: readonly number[], b: readonly number[]): PairedTest {
  const differences = a.map((value, i) => value - b[i]).filter(Number.isFinite);
  const difference = mean(differences);
  const t = difference && (difference * Math.sqrt(differences.length)) / standardDeviation(differences);
  return { difference, t, p: studentBeyond(t, differences.length - 1) };
}
