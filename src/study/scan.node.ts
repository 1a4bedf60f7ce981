import { createRequire } from 'node:module';
import type { DuckDBDataChunk } from '@duckdb/node-api';
import type * as Bindings from '@duckdb/node-bindings';
import { UnlitError } from '../core/errors.ts';
import { CHANNELS, type Readings, TRIGGERS } from '../core/records.ts';
import { isMissing, parseChoice } from './cells.ts';
import { openDatabase } from './database.node.ts';
import { instantOf, type Roster } from './roster.ts';
import type { Table } from './table.node.ts';
import { EARLIEST, LATEST, parseTime } from './times.ts';

/** Direct sunlight is about 100,000 lux, and no other sensor comes near that. */
export const LARGEST_READING = 1e7;

const CHUNK_ROWS = 2048;
const NO_OFFSET = 1;
const COLUMN = { participant: 0, participantHash: 1, wall: 2, offset: 3, timeText: 4, trigger: 5, triggerHash: 6, channels: 7 };

export function emptyReadings(): Readings {
  return {
    count: 0,
    person: new Int32Array(CHUNK_ROWS),
    time: new Float64Array(CHUNK_ROWS),
    offset: new Int32Array(CHUNK_ROWS),
    trigger: new Uint8Array(CHUNK_ROWS),
    channels: [],
  };
}

export function triggerBit(text: string): number {
  return isMissing(text) ? 0 : 1 << TRIGGERS.indexOf(parseChoice(text, 'trigger', TRIGGERS));
}

/**
 * DuckDB converts the plainest ISO times and leaves the rest to `parseTime`. The shapes are
 * spelled out because its cast drops whatever follows the seconds, even "PM".
 */
function query(table: Table, relation: (types: string[]) => string): string {
  const column = (name: string): string => (table.columns.has(name) ? `c${table.columns.get(name)}` : 'NULL');
  const numeric = CHANNELS.map((name) => table.columns.get(name));
  const types = table.source.header.map((_, index) => (numeric.includes(index) ? 'DOUBLE' : 'VARCHAR'));
  const time = column('time');
  const readings = CHANNELS.filter((name) => table.columns.has(name)).map(column);
  return `
    SELECT participant, hash(participant), coalesce(wall, 0), coalesce("offset", 0),
      CASE WHEN wall IS NULL OR "offset" IS NULL THEN coalesce(${time}, '') END, trigger, hash(trigger),
      ${readings.map((name) => `coalesce(${name}::FLOAT, 'NaN'::FLOAT)`)}
    FROM (
      SELECT *, ${column('participant')} AS participant, ${column('trigger')}::VARCHAR AS trigger,
        CASE WHEN "offset" IS NOT NULL THEN epoch_ms(TRY_CAST(${time} AS TIMESTAMP))::DOUBLE END AS wall
      FROM (
        SELECT *, CASE
          WHEN ${time} LIKE '____-__-_____:__:__Z' OR ${time} LIKE '____-__-_____:__:__.___Z' THEN 0
          WHEN ${time} LIKE '____-__-_____:__:__' THEN ${NO_OFFSET}
          WHEN regexp_full_match(${time}, '.{13}:..:..\\.\\d+') THEN ${NO_OFFSET}
          WHEN regexp_full_match(${time}, '.{13}:..:..(\\.\\d+)?[+-](0\\d|1[0-4]):[0-5]\\d')
            THEN (${time}[-6:-4]::INT * 60 + (${time}[-6] || ${time}[-2:])::INT) * 60000
        END AS "offset" FROM ${relation(types)}))`;
}

/** Turns chunks into readings. Throws on anything that the row reader should look at. */
function chunkReader(table: Table, roster: Roster, bindings: typeof Bindings): (chunk: DuckDBDataChunk) => Readings {
  const batch = emptyReadings();
  const text = (chunk: DuckDBDataChunk, column: number, row: number): string =>
    String(chunk.getColumnVector(column).getItem(row) ?? '').trim();
  const bytes = (chunk: DuckDBDataChunk, column: number, size: number): [ArrayBufferLike, number, number] => {
    const vector = bindings.data_chunk_get_vector(chunk.chunk, column);
    const data = bindings.vector_get_data(vector, chunk.rowCount * size);
    return [data.buffer, data.byteOffset, chunk.rowCount];
  };
  // Decoding text costs more than all else in a row, so each distinct text is decoded once.
  const coded = (column: number, code: (text: string) => number) => {
    const known = new Map<number, number>();
    return (chunk: DuckDBDataChunk, into: Int32Array | Uint8Array): void => {
      const [buffer, start, count] = bytes(chunk, column + 1, 8);
      const halves = new Uint32Array(buffer, start, 2 * count);
      let [lastHash, lastCode] = [-1, 0];
      for (let row = 0; row < count; row++) {
        const hash = halves[2 * row] * 2 ** 21 + (halves[2 * row + 1] >>> 11);
        if (hash !== lastHash) {
          lastHash = hash;
          lastCode = known.get(hash) ?? code(text(chunk, column, row));
          known.set(hash, lastCode);
        }
        into[row] = lastCode;
      }
    };
  };
  const readPeople = coded(COLUMN.participant, (id) => {
    if (id === '') throw new RangeError('A row has no participant.');
    return roster.get(id).index;
  });
  const readTriggers = coded(COLUMN.trigger, triggerBit);

  return (chunk) => {
    const count = chunk.rowCount;
    batch.count = count;
    readPeople(chunk, batch.person);
    if (table.columns.has('trigger')) readTriggers(chunk, batch.trigger);
    const walls = new Float64Array(...bytes(chunk, COLUMN.wall, 8));
    const offsets = new Int32Array(...bytes(chunk, COLUMN.offset, 4));
    for (let row = 0; row < count; row++) {
      const time =
        walls[row] >= EARLIEST && walls[row] < LATEST
          ? { wall: walls[row], offset: offsets[row] === NO_OFFSET ? undefined : offsets[row] }
          : parseTime(text(chunk, COLUMN.timeText, row), table.dateOrder);
      batch.time[row] = instantOf(roster.people[batch.person[row]], time);
      batch.offset[row] = time.offset ?? 0;
    }
    let column = COLUMN.channels;
    batch.channels = CHANNELS.map((name) => {
      if (!table.columns.has(name)) return undefined;
      const values = new Float32Array(...bytes(chunk, column++, 4));
      for (let row = 0; row < count; row++) {
        if (Math.abs(values[row]) > LARGEST_READING) throw new RangeError('A reading is too large.');
      }
      return values;
    });
    return batch;
  };
}

/** The quick way through a sensors table. Returns false if it gave up part-way. */
export async function scanReadings(table: Table, roster: Roster, accept: (batch: Readings) => void): Promise<boolean> {
  const { relation } = table.source;
  if (!relation) return false;
  const { connection, close } = await openDatabase();
  try {
    const read = chunkReader(table, roster, createRequire(import.meta.url)('@duckdb/node-bindings'));
    // Keeping the file's order would leave all cores but one idle.
    await connection.run('SET preserve_insertion_order = false');
    for await (const chunk of await connection.stream(query(table, relation))) {
      accept(read(chunk));
      chunk.reset();
    }
    return true;
  } catch (error) {
    if (error instanceof UnlitError && error.code === 'interrupted') throw error;
    return false;
  } finally {
    close();
  }
}
