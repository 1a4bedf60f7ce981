import { throwIfAborted, UnlitError } from '../../core/errors.ts';
import { CHANNELS, type Readings } from '../../core/records.ts';
import { listed } from '../columns.ts';
import { emptyTally, type TableTally } from '../records.node.ts';
import { instantOf, type Roster } from '../roster.ts';
import type { Table } from '../table.node.ts';
import { checkedReading, emptyReadings, resolveReadings, triggerBit, Unusual } from './batch.ts';
import { scanColumns } from './scan-columns.node.ts';
import { scanDelimited } from './scan-delimited.node.ts';

const BATCH_ROWS = 2048;

type Accept = (batch: Readings) => void;

async function readRowByRow(table: Table, roster: Roster, accept: Accept): Promise<void> {
  const batch = emptyReadings(table, BATCH_ROWS);
  await table.each((row) => {
    const person = roster.get(row.required('participant'), table.name);
    const time = row.time('time');
    const index = batch.count++;
    batch.person[index] = person.index;
    batch.time[index] = instantOf(person, time);
    batch.offset[index] = time.offset ?? 0;
    batch.trigger[index] = triggerBit(row.text('trigger'));
    if (batch.received)
      batch.received[index] = row.has('received') ? instantOf(person, row.time('received')) : Number.NaN;
    batch.channels.forEach((values, channel) => {
      if (values) values[index] = checkedReading(row.numeric(CHANNELS[channel]));
    });
    if (batch.count === BATCH_ROWS) {
      accept(batch);
      batch.count = 0;
    }
  });
  accept(batch);
}

function widenBy(tally: TableTally, { count, time }: Readings): void {
  let { first, last } = tally;
  for (let row = 0; row < count; row++) {
    if (time[row] < first) first = time[row];
    if (time[row] > last) last = time[row];
  }
  Object.assign(tally, { first, last });
}

async function readQuickly(table: Table, roster: Roster, accept: Accept): Promise<void> {
  const { delimiter, relation } = table.source;
  const batches = delimiter ? scanDelimited(table, delimiter) : relation && scanColumns(table, relation);
  if (!batches) throw new Unusual();
  for await (const batch of batches) accept(resolveReadings(batch, roster, table.name));
}

/**
 * Streams a sensors table to `accept`, in any order, and some rows perhaps twice: if a quick reader
 * meets anything unusual, the row reader starts over to understand it or to name the row. A batch
 * is valid only during the call.
 */
export async function readReadings(
  whole: Table,
  roster: Roster,
  accept: Accept,
  {
    signal,
    withArrivals,
    onRestart,
  }: { signal?: AbortSignal; withArrivals?: boolean; onRestart?: () => void } = {},
): Promise<TableTally> {
  const columns = new Map([...whole.columns].filter(([name]) => withArrivals || name !== 'received'));
  const table = { ...whole, columns };
  if (table.columns.size > 0 && !CHANNELS.some((name) => table.columns.has(name))) {
    const place = { file: table.file, row: table.source.headerRow };
    throw new UnlitError(
      'bad-input',
      `There is no sensor column (found ${listed(table.source.header)}).`,
      `Name at least one of ${CHANNELS.join(', ')}, or map your own names with \`unlit import table\`.`,
      place,
    );
  }
  const readWith = async (read: typeof readQuickly): Promise<TableTally> => {
    const tally = emptyTally();
    throwIfAborted(signal);
    await read(table, roster, (batch) => {
      throwIfAborted(signal);
      tally.rows += batch.count;
      widenBy(tally, batch);
      accept(batch);
    });
    return tally;
  };
  return readWith(readQuickly).catch(() => {
    onRestart?.();
    return readWith(readRowByRow);
  });
}
