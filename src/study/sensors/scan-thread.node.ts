import { parentPort, workerData } from 'node:worker_threads';
import { type Piece, scanPiece } from './pieces.ts';

// An error ends this thread, and the caller then reads the table row by row.
parentPort?.on('message', (piece: Piece) => {
  const { count, ids } = scanPiece(workerData, piece);
  parentPort?.postMessage({ count, ids });
});
