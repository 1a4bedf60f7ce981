import { countBelow, groupRows, mean, type Rows, range, sigmoid, take } from '../../core/numbers.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { fitRates } from '../../learners/rates.ts';
import type { Photo } from '../../study/photos.node.ts';

export const BASELINE_PHRASES = {
  'no-image': 'the same model without the photo',
  'time-of-day': 'time of day',
  'own-rate': 'the person’s own rate so far',
};

/** A new person's rate starts at everyone's, with the weight of this many photos. */
const PRIOR_PHOTOS = 5;

/** A function from a row to its risk. `labels` is −1 where unknown. */
export function clockBaseline(
  photos: readonly Photo[],
  labels: Float64Array,
  train: Rows,
): (row: number) => number {
  const known = train.filter((row) => labels[row] >= 0);
  const hourOf = (row: number): number => Math.floor((photos[row].wall % DAY) / HOUR);
  const logOdds = fitRates(known.map(hourOf), take(labels, known), 24, 1);
  return (row) => sigmoid(logOdds[hourOf(row)]);
}

/** It counts only the answers that had arrived when the photo was taken. */
export function ownRateBaseline(
  photos: readonly Photo[],
  labels: Float64Array,
  person: Int32Array,
  train: Rows,
): (row: number) => number {
  const usual = mean([...take(labels, train).filter((label) => label >= 0), 0, 1]);
  const answered = range(photos.length)
    .filter((row) => labels[row] >= 0)
    .sort((a, b) => photos[a].received - photos[b].received);
  const histories = new Map(
    Array.from(groupRows(answered, person), ([own, rows]) => {
      const positives = [0];
      for (const row of rows) positives.push(positives[positives.length - 1] + labels[row]);
      return [own, { arrivals: Array.from(rows, (row) => photos[row].received), positives }];
    }),
  );
  return (row) => {
    const { arrivals, positives } = histories.get(person[row]) ?? { arrivals: [], positives: [0] };
    const earlier = countBelow(arrivals, photos[row].time);
    return (positives[earlier] + PRIOR_PHOTOS * usual) / (earlier + PRIOR_PHOTOS);
  };
}
