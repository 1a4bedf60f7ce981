import { on } from 'node:events';
import { stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { readBytes } from '../formats/text.node.ts';
import type { Table } from '../table.node.ts';
import { emptyReadings, Unusual, type WrittenReadings } from './batch.ts';
import { type LineLayout, scanLines } from './line-scanner.ts';

const NEWLINE = 10;
const PIECE_BYTES = 2 ** 20;
const LONGEST_LINE = 2 ** 16;
const SHORTEST_TIME = 5;
/** A smaller file is read before threads would have started. */
const THREADED_FROM_BYTES = 32e6;
/** The calling thread cannot take in more than this many produce. */
const MOST_THREADS = 3;
const PIECES_A_THREAD = 4;

/** Whole lines, and room for their readings. Both are reused: collecting them cost more than parsing. */
export interface Piece {
  bytes: Uint8Array;
  batch: WrittenReadings;
}

/** The file below its header. A piece stays valid until `kept` more have been taken. */
async function* piecesOf({ file, source }: Table, layout: LineLayout, kept: number): AsyncGenerator<Piece> {
  const room = PIECE_BYTES + LONGEST_LINE;
  const ring = Array.from({ length: kept }, () => ({
    bytes: new Uint8Array(new SharedArrayBuffer(room)),
    batch: emptyReadings(layout, Math.ceil(room / (layout.width + SHORTEST_TIME))),
  }));
  let taken = 0;
  const pieceOf = (first: Buffer, second: Buffer): Piece => {
    const { bytes, batch } = ring[taken++ % kept];
    first.copy(bytes);
    second.copy(bytes, first.length);
    return { bytes: bytes.subarray(0, first.length + second.length), batch };
  };
  let linesToSkip = source.headerRow ?? 0;
  let rest = Buffer.alloc(0);
  for await (const read of readBytes(file, PIECE_BYTES)) {
    let start = 0;
    for (; linesToSkip > 0; linesToSkip--) {
      start = read.indexOf(NEWLINE, start) + 1;
      if (start === 0) throw new Unusual();
    }
    const end = read.lastIndexOf(NEWLINE) + 1;
    if (end > 0) yield pieceOf(rest, read.subarray(start, end));
    rest = Buffer.concat(end > 0 ? [read.subarray(end)] : [rest, read]);
    if (rest.length >= LONGEST_LINE) throw new Unusual();
  }
  yield pieceOf(rest, Buffer.of(NEWLINE));
}

/** Deals the pieces to threads in turn, and yields their readings in the file's order. */
async function* scanInThreads(table: Table, layout: LineLayout): AsyncGenerator<WrittenReadings> {
  const script = createRequire(import.meta.url).resolve('#scan-thread');
  const threads = Array.from({ length: Math.min(availableParallelism(), MOST_THREADS) }, () => {
    const worker = new Worker(script, { workerData: layout, execArgv: [] });
    return { worker, replies: on(worker, 'message') };
  });
  const ahead = PIECES_A_THREAD * threads.length;
  let [sent, received] = [0, 0];
  const receive = async (): Promise<WrittenReadings> =>
    (await threads[received++ % threads.length].replies.next()).value[0];
  try {
    for await (const piece of piecesOf(table, layout, ahead)) {
      threads[sent++ % threads.length].worker.postMessage(piece);
      if (sent - received === ahead) yield await receive();
    }
    while (received < sent) yield await receive();
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.on('error', () => undefined).terminate()));
  }
}

/** The quick way through a sensors table in CSV or TSV. */
export async function* scanDelimited(table: Table, delimiter: string): AsyncGenerator<WrittenReadings> {
  const { columns, decimal, dateOrder, source } = table;
  const layout = { columns, decimal, dateOrder, delimiter, width: source.header.length };
  if ((await stat(table.file)).size >= THREADED_FROM_BYTES) yield* scanInThreads(table, layout);
  else for await (const { bytes, batch } of piecesOf(table, layout, 1)) yield scanLines(layout, bytes, batch);
}
