// What one cell cannot tell, but the first rows of its table can.
import type { Source } from './formats/source.ts';
import { type DateOrder, dateOrderOf, isCoarseEpoch, roundedEpoch } from './times.ts';

const SAMPLE_ROWS = 1000;

export interface Sample {
  dateOrder: DateOrder | undefined;
  /** The first rows' cells. */
  sample: string[][];
}

/** R writes a round time as 1.7e+09 and loses nothing. A whole column of such times has been rounded. */
function refuseRounded(sample: string[][], column: number): void {
  const times = sample.map((cells) => cells[column]?.trim() ?? '').filter((text) => /^\d/.test(text));
  if (times.length > 1 && times.every(isCoarseEpoch)) throw roundedEpoch(times[0]);
}

/** Reads on until some date proves the order of day and month, but only if the first rows leave it open. */
export async function sampleOf(source: Source, times: number[], stated?: DateOrder): Promise<Sample> {
  const sample: string[][] = [];
  let [dateOrder, isOpen] = [stated, false];
  for await (const rows of times.length > 0 ? source.rows() : []) {
    for (const { cells } of rows) {
      if (sample.length < SAMPLE_ROWS) sample.push(cells);
      for (const column of dateOrder ? [] : times) {
        const order = dateOrderOf(cells[column] ?? '');
        if (order === 'either') isOpen = true;
        else dateOrder ??= order;
      }
    }
    if (sample.length === SAMPLE_ROWS && (dateOrder || !isOpen)) break;
  }
  for (const column of times) refuseRounded(sample, column);
  return { dateOrder, sample };
}
