import { createRequire } from 'node:module';
import type { DuckDBDataChunk } from '@duckdb/node-api';
import type * as Bindings from '@duckdb/node-bindings';
import { CHANNELS } from '../../core/records.ts';
import { openDatabase } from '../database.node.ts';
import type { Relation } from '../formats/source.ts';
import type { Table } from '../table.node.ts';
import { EARLIEST, LATEST, parseTime } from '../times.ts';
import {
  arrivalIn,
  checkedReading,
  emptyReadings,
  NO_OFFSET,
  triggerBit,
  Unusual,
  type WrittenReadings,
} from './batch.ts';

const COLUMN = { participant: 0, trigger: 2, received: 4, time: 6, wall: 7, offset: 8, channels: 9 };

/**
 * SQL for a time as text, its wall time and its offset. DuckDB converts only the plainest texts, as
 * its cast drops whatever follows the seconds, even "PM". The others get a wall time of 0.
 */
function timeColumns(time: string, type: string): string {
  if (type.startsWith('TIMESTAMP'))
    return `'', coalesce(epoch_us(${time}) // 1000, 0)::DOUBLE, ${type.endsWith('ZONE') ? 0 : NO_OFFSET}`;
  const isEpoch = `regexp_full_match(${time}, '\\d{10}(\\d{3}){0,3}')`;
  const hasOffset = `regexp_full_match(${time}, '.{13}:..:..(\\.\\d+)?[+-](0\\d|1[0-4]):[0-5]\\d')`;
  const wallOf = (text: string): string => `coalesce(epoch_ms(TRY_CAST(${text} AS TIMESTAMP)), 0)`;
  return `${time},
    CASE WHEN regexp_full_match(${time}, '.{13}:..:..(\\.\\d+)?Z?') THEN ${wallOf(time)}
      WHEN ${hasOffset} THEN ${wallOf(`${time}[:-7]`)}
      WHEN ${isEpoch} THEN rpad(${time}, 13, '0')::BIGINT ELSE 0 END::DOUBLE,
    CASE WHEN suffix(${time}, 'Z') OR NOT contains(${time}, ':') THEN 0
      WHEN ${hasOffset} THEN (${time}[-6] || '60000')::INT * (60 * ${time}[-5:-4]::INT + ${time}[-2:]::INT)
      ELSE ${NO_OFFSET} END::INT`;
}

/** Text comes with its hash, which is much cheaper to read. */
function query(table: Table, relation: Relation): string {
  const { columns, source } = table;
  const column = (name: string): string => (columns.has(name) ? `c${columns.get(name)}` : 'NULL::VARCHAR');
  const channels = CHANNELS.filter((name) => columns.has(name));
  const types = source.header.map(() => 'VARCHAR');
  for (const name of channels) types[columns.get(name) as number] = 'DOUBLE';
  const time = columns.get('time') as number;
  if (source.types?.[time].startsWith('TIMESTAMP')) types[time] = source.types[time];
  const hashed = ['participant', 'trigger', 'received'].map(column).map((own) => `${own}, hash(${own})`);
  return `SELECT ${hashed}, ${timeColumns(column('time'), types[time])},
      ${channels.map((name) => `coalesce(${column(name)}::FLOAT, 'NaN'::FLOAT)`)}
    FROM ${relation(types)}`;
}

function chunkReader(table: Table): (chunk: DuckDBDataChunk) => WrittenReadings {
  const bindings: typeof Bindings = createRequire(import.meta.url)('@duckdb/node-bindings');
  const batch = emptyReadings(table, bindings.vector_size());
  const text = (chunk: DuckDBDataChunk, column: number, row: number): string =>
    String(chunk.getColumnVector(column).getItem(row) ?? '').trim();
  const bytes = (chunk: DuckDBDataChunk, column: number, size: number): [ArrayBufferLike, number, number] => {
    const data = bindings.vector_get_data(
      bindings.data_chunk_get_vector(chunk.chunk, column),
      chunk.rowCount * size,
    );
    return [data.buffer, data.byteOffset, chunk.rowCount];
  };
  const decodeOnce = (
    column: number,
    into: Int32Array | Uint8Array | Float64Array,
    code: (text: string) => number,
  ) => {
    const known = new Map<bigint, number>();
    return (chunk: DuckDBDataChunk): void =>
      new BigUint64Array(...bytes(chunk, column + 1, 8)).forEach((hash, row, hashes) => {
        const repeats = row > 0 && hash === hashes[row - 1];
        if (!repeats && !known.has(hash)) known.set(hash, code(text(chunk, column, row)));
        into[row] = repeats ? into[row - 1] : (known.get(hash) as number);
      });
  };
  const readPeople = decodeOnce(COLUMN.participant, batch.person, (id) => {
    if (id === '') throw new Unusual();
    return batch.ids.push(id) - 1;
  });
  const readTriggers = decodeOnce(COLUMN.trigger, batch.trigger, triggerBit);

  return (chunk) => {
    batch.count = chunk.rowCount;
    readPeople(chunk);
    if (table.columns.has('trigger')) readTriggers(chunk);
    // Forgotten after each chunk, as there can be as many arrivals as rows.
    if (batch.received) decodeOnce(COLUMN.received, batch.received, (own) => arrivalIn(own, table))(chunk);
    batch.time.set(new Float64Array(...bytes(chunk, COLUMN.wall, 8)));
    batch.offset.set(new Int32Array(...bytes(chunk, COLUMN.offset, 4)));
    for (let row = 0; row < batch.count; row++) {
      if (batch.time[row] >= EARLIEST && batch.time[row] < LATEST) continue;
      const { wall, offset = NO_OFFSET } = parseTime(text(chunk, COLUMN.time, row), table.dateOrder);
      batch.time[row] = wall;
      batch.offset[row] = offset;
    }
    let column = COLUMN.channels;
    for (const values of batch.channels.filter((found) => found !== undefined)) {
      values.set(new Float32Array(...bytes(chunk, column++, 4)));
      for (let row = 0; row < batch.count; row++) checkedReading(values[row]);
    }
    return batch;
  };
}

/** The quick way through a sensors table in Parquet or JSON Lines. */
export async function* scanColumns(table: Table, relation: Relation): AsyncGenerator<WrittenReadings> {
  const { connection, close } = await openDatabase();
  try {
    const read = chunkReader(table);
    // Keeping the file's order would leave all cores but one idle.
    await connection.run('SET preserve_insertion_order = false');
    for await (const chunk of await connection.stream(query(table, relation))) {
      yield read(chunk);
      chunk.reset();
    }
  } finally {
    close();
  }
}
