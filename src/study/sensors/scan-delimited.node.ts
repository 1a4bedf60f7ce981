import { on } from 'node:events';
import { stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { readBytes } from '../formats/text.node.ts';
import type { Table } from '../table.node.ts';
import { Unusual, type WrittenReadings } from './batch.ts';
import { NEWLINE } from './cell-bytes.ts';
import type { LineLayout } from './line-scanner.ts';
import { LONGEST_LINE, PIECE_BYTES, type Piece, type Ring, ringOf, scanPiece } from './pieces.ts';

/** A smaller file is read before threads would have started. */
const THREADED_FROM_BYTES = 32e6;
/** The calling thread cannot take in more than this many produce. */
const MOST_THREADS = 3;
const PIECES_A_THREAD = 4;

/** The file below its header. A piece stays valid until the ring comes round. */
async function* piecesOf({ file, source }: Table, { slots }: Ring): AsyncGenerator<Piece> {
  let slot = 0;
  let rest = Buffer.alloc(0);
  // The file is read straight into a slot, behind room for the line that the last piece cut.
  const next = (): Buffer => Buffer.from(slots[slot].bytes.buffer, LONGEST_LINE);
  const pieceOf = (start: number, end: number): Piece => {
    const piece = { slot, from: LONGEST_LINE + start - rest.length, until: LONGEST_LINE + end };
    slots[slot].bytes.set(rest, piece.from);
    slot = (slot + 1) % slots.length;
    return piece;
  };
  let linesToSkip = source.headerRow ?? 0;
  for await (const read of readBytes(file, PIECE_BYTES, next)) {
    let start = 0;
    for (; linesToSkip > 0; linesToSkip--) {
      start = read.indexOf(NEWLINE, start) + 1;
      if (start === 0) throw new Unusual();
    }
    const end = read.lastIndexOf(NEWLINE) + 1;
    if (end > 0) yield pieceOf(start, end);
    rest = Buffer.concat(end > 0 ? [read.subarray(end)] : [rest, read]);
    if (rest.length >= LONGEST_LINE) throw new Unusual();
  }
  next()[0] = NEWLINE;
  yield pieceOf(0, 1);
}

/** Deals the pieces to threads in turn, and yields their readings in the file's order. */
async function* scanInThreads(table: Table, layout: LineLayout): AsyncGenerator<WrittenReadings> {
  const script = createRequire(import.meta.url).resolve('#scan-thread');
  const count = Math.min(availableParallelism(), MOST_THREADS);
  const ring = ringOf(layout, PIECES_A_THREAD * count);
  const threads = Array.from({ length: count }, () => {
    const worker = new Worker(script, { workerData: ring, execArgv: [] });
    return { worker, replies: on(worker, 'message') };
  });
  let [sent, received] = [0, 0];
  const receive = async (): Promise<WrittenReadings> => ({
    ...ring.slots[received % ring.slots.length].batch,
    ...(await threads[received++ % count].replies.next()).value[0],
  });
  try {
    for await (const piece of piecesOf(table, ring)) {
      threads[sent++ % count].worker.postMessage(piece);
      if (sent - received === ring.slots.length) yield await receive();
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
  if ((await stat(table.file)).size >= THREADED_FROM_BYTES) return yield* scanInThreads(table, layout);
  const ring = ringOf(layout, 1);
  for await (const piece of piecesOf(table, ring)) yield scanPiece(ring, piece);
}
