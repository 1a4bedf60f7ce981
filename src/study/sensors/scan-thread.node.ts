import { parentPort, workerData } from 'node:worker_threads';
import { scanLines } from './line-scanner.ts';
import type { Piece } from './scan-delimited.node.ts';

// An error ends this thread, and the caller then reads the table row by row.
parentPort?.on('message', ({ bytes, batch }: Piece) =>
  parentPort?.postMessage(scanLines(workerData, bytes, batch)),
);
