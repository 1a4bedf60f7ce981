import { filterRows, type Rows } from '../core/numbers.ts';

/** What evaluation knows of a data set: one entry a row, each person's rows in order of time. */
export interface Examples {
  person: Int32Array;
  /** The instant of the prediction. */
  time: Float64Array;
  /** The same number for one person's rows of one local day. */
  personDay: Int32Array;
  label: Uint8Array;
  /** The same number for the positive rows that foretell one event. */
  event: Int32Array;
}

export interface Tally {
  people: number;
  peopleWithEvents: number;
  days: number;
  rows: number;
  positives: number;
}

export function countDistinct(values: Int32Array, rows: Rows): number {
  const seen = new Set<number>();
  for (let i = 0; i < rows.length; i++)
    if (i === 0 || values[rows[i]] !== values[rows[i - 1]]) seen.add(values[rows[i]]);
  return seen.size;
}

export function positivesOf({ label }: Pick<Examples, 'label'>, rows: Rows): Rows {
  return filterRows(rows, (row) => label[row] === 1);
}

export function tally(examples: Examples, rows: Rows): Tally {
  const positives = positivesOf(examples, rows);
  return {
    people: countDistinct(examples.person, rows),
    peopleWithEvents: countDistinct(examples.person, positives),
    days: countDistinct(examples.personDay, rows),
    rows: rows.length,
    positives: positives.length,
  };
}
