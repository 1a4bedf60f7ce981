import { countBelow, type Numbers, quantile } from '../core/numbers.ts';

export interface CurvePoint {
  threshold: number;
  sensitivity: number;
  falsePositiveRate: number;
  precision: number;
  /** Rows at or above the threshold. */
  alerts: number;
  /** The share of events that at least one of those rows foretold. */
  caught: number;
}

const POINTS = 80;

/** One curve that serves ROC, precision-recall and alerts, from the highest threshold down. */
export function operatingCurve(scores: Float64Array, labels: Numbers, events: Numbers): CurvePoint[] {
  const highest = new Map<number, number>();
  scores.forEach((score, i) => {
    if (labels[i] === 1) highest.set(events[i], Math.max(score, highest.get(events[i]) ?? score));
  });
  const all = scores.toSorted();
  const positive = scores.filter((_, i) => labels[i] === 1).sort();
  const best = Float64Array.from(highest.values()).sort();
  const reaching = (sorted: Float64Array, threshold: number): number =>
    sorted.length - countBelow(sorted, threshold);

  // Squared steps crowd the points at the top, where any real alert threshold lies.
  const thresholds = Array.from({ length: POINTS + 1 }, (_, step) => [
    all[Math.round((1 - (step / POINTS) ** 2) * (all.length - 1))],
    positive[Math.round((1 - step / POINTS) * (positive.length - 1))],
  ]);
  return [...new Set(thresholds.flat())]
    .sort((a, b) => b - a)
    .map((threshold) => {
      const alerts = reaching(all, threshold);
      const hits = reaching(positive, threshold);
      return {
        threshold,
        sensitivity: hits / positive.length,
        falsePositiveRate: (alerts - hits) / (all.length - positive.length),
        precision: hits / alerts,
        alerts,
        caught: reaching(best, threshold) / best.length,
      };
    });
}

export interface CalibrationBin {
  predicted: number;
  observed: number;
}

/** Predicted against observed rates, in bins that hold equally many rows. */
export function calibrationCurve(probabilities: Float64Array, labels: Numbers, bins = 10): CalibrationBin[] {
  const sorted = probabilities.toSorted();
  const edges = Array.from({ length: bins - 1 }, (_, bin) => quantile(sorted, (bin + 1) / bins));
  const sums = Array.from({ length: bins }, () => ({ rows: 0, predicted: 0, observed: 0 }));
  probabilities.forEach((probability, i) => {
    const bin = sums[countBelow(edges, probability)];
    bin.rows++;
    bin.predicted += probability;
    bin.observed += labels[i];
  });
  return sums
    .filter(({ rows }) => rows > 0)
    .map(({ rows, predicted, observed }) => ({ predicted: predicted / rows, observed: observed / rows }));
}
