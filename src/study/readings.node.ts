import { quote, throwIfAborted, UnlitError } from '../core/errors.ts';
import { CHANNELS, type Readings } from '../core/records.ts';
import { emptyTally, type TableTally, widen } from './records.node.ts';
import { instantOf, type Roster } from './roster.ts';
import { emptyReadings, LARGEST_READING, scanReadings, triggerBit } from './scan.node.ts';
import type { Table } from './table.node.ts';

async function readRowByRow(table: Table, roster: Roster, accept: (batch: Readings) => void): Promise<void> {
  const batch = emptyReadings();
  batch.channels = CHANNELS.map((name) => (table.columns.has(name) ? new Float32Array(batch.time.length) : undefined));
  await table.each((row) => {
    const person = roster.get(row.required('participant'));
    const time = row.time('time');
    const index = batch.count++;
    batch.person[index] = person.index;
    batch.time[index] = instantOf(person, time);
    batch.offset[index] = time.offset ?? 0;
    batch.trigger[index] = triggerBit(row.text('trigger'));
    batch.channels.forEach((values, channel) => {
      if (!values) return;
      values[index] = row.numeric(CHANNELS[channel]);
      if (Math.abs(values[index]) > LARGEST_READING) {
        const problem = `${quote(row.text(CHANNELS[channel]))} is not a possible reading of ${CHANNELS[channel]}.`;
        throw new UnlitError('bad-input', problem, 'Correct it, or leave the cell empty.');
      }
    });
    if (batch.count === batch.time.length) {
      accept(batch);
      batch.count = 0;
    }
  });
  accept(batch);
}

/**
 * Streams a sensors table to `accept`, in any order, and some rows perhaps twice: DuckDB reads
 * it on all cores and, if it meets anything unusual, the row reader starts over to understand it
 * or to name the row. A batch is valid only during the call.
 */
export async function readReadings(
  table: Table,
  roster: Roster,
  accept: (batch: Readings) => void,
  signal?: AbortSignal,
): Promise<TableTally> {
  if (table.columns.size > 0 && !CHANNELS.some((name) => table.columns.has(name))) {
    const place = { file: table.file, row: table.source.headerRow };
    throw new UnlitError('bad-input', 'There is no sensor column.', `Name at least one of ${CHANNELS.join(', ')}.`, place);
  }
  let tally = emptyTally();
  const count = (batch: Readings): void => {
    throwIfAborted(signal);
    tally.rows += batch.count;
    for (let index = 0; index < batch.count; index++) widen(tally, batch.time[index]);
    accept(batch);
  };
  if (await scanReadings(table, roster, count)) return tally;
  tally = emptyTally();
  await readRowByRow(table, roster, count);
  return tally;
}
