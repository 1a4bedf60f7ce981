import { logit, type Numbers, sum } from '../core/numbers.ts';

/** Each level's rate starts from the overall one with the weight of this many expected events. */
const PRIOR_EVENTS = 2;

/**
 * The log-odds of the label at each level of one whole-number feature. With `bandwidth` the levels
 * lie on a circle, as times of day do, and borrow from their neighbours through a Gaussian kernel.
 */
export function fitRates(levels: Numbers, labels: Numbers, levelCount: number, bandwidth = 0): number[] {
  const totals = new Float64Array(levelCount);
  const events = new Float64Array(levelCount);
  for (let i = 0; i < labels.length; i++) {
    totals[levels[i]]++;
    events[levels[i]] += labels[i];
  }
  const overall = (sum(events) + 0.5) / (labels.length + 1);
  const reach = Math.min(Math.ceil(4 * bandwidth), (levelCount - 1) >> 1);
  const kernel = Array.from({ length: reach + 1 }, (_, step) =>
    step === 0 ? 1 : Math.exp(-0.5 * (step / bandwidth) ** 2),
  );
  return Array.from({ length: levelCount }, (_, level) => {
    let total = PRIOR_EVENTS / overall;
    let positive = PRIOR_EVENTS;
    for (let step = -reach; step <= reach; step++) {
      const neighbour = (level + step + levelCount) % levelCount;
      total += kernel[Math.abs(step)] * totals[neighbour];
      positive += kernel[Math.abs(step)] * events[neighbour];
    }
    return logit(positive / total);
  });
}
