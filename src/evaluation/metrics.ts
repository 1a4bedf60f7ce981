import type { Numbers } from '../core/numbers.ts';

export interface ThresholdFigures {
  accuracy: number;
  balancedAccuracy: number;
  sensitivity: number;
  specificity: number;
  precision: number;
  f1: number;
}

function confusion(flagged: Numbers, labels: Numbers): number[] {
  const counts = [0, 0, 0, 0];
  for (let i = 0; i < labels.length; i++) counts[2 * labels[i] + flagged[i]]++;
  return counts;
}

/** `flagged` is 1 where the model raised an alert. A figure with nothing to count is NaN. */
export function thresholdFigures(flagged: Numbers, labels: Numbers): ThresholdFigures {
  const [quiet, falseAlarms, missed, caught] = confusion(flagged, labels);
  const sensitivity = caught / (caught + missed);
  const specificity = quiet / (quiet + falseAlarms);
  return {
    accuracy: (caught + quiet) / labels.length,
    balancedAccuracy: (sensitivity + specificity) / 2,
    sensitivity,
    specificity,
    precision: caught / (caught + falseAlarms),
    f1: (2 * caught) / (2 * caught + missed + falseAlarms),
  };
}

export function brierScore(probabilities: Numbers, labels: Numbers): number {
  let total = 0;
  for (let i = 0; i < labels.length; i++) total += (probabilities[i] - labels[i]) ** 2;
  return total / labels.length;
}

export function logLoss(probabilities: Numbers, labels: Numbers): number {
  let total = 0;
  for (let i = 0; i < labels.length; i++) {
    total -= Math.log(Math.max(Number.EPSILON, labels[i] === 1 ? probabilities[i] : 1 - probabilities[i]));
  }
  return total / labels.length;
}

/** The mean of both classes' F1, each counting as often as its class occurs. */
export function weightedF1(flagged: Numbers, labels: Numbers): number {
  const [quiet, falseAlarms, missed, caught] = confusion(flagged, labels);
  const f1 = (right: number): number => (2 * right) / (2 * right + falseAlarms + missed) || 0;
  return (f1(caught) * (caught + missed) + f1(quiet) * (quiet + falseAlarms)) / labels.length;
}

/** The same mean of their precision. That of their recall is the accuracy. */
export function weightedPrecision(flagged: Numbers, labels: Numbers): number {
  const [quiet, falseAlarms, missed, caught] = confusion(flagged, labels);
  const precision = (right: number, wrong: number): number => right / (right + wrong) || 0;
  return (
    (precision(caught, falseAlarms) * (caught + missed) + precision(quiet, missed) * (quiet + falseAlarms)) /
    labels.length
  );
}
