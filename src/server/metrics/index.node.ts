import { z } from 'zod';
import type { Db } from '../../store/tables.ts';
import { type Meter, NO_METER } from './meter.ts';

export const metricsOptions = {
  /** Serves Prometheus metrics at /metrics on this port. 0 takes any free one. */
  metricsPort: z.int().min(0).max(65_535).optional(),
  metricsHost: z.string().min(1).default('127.0.0.1'),
};

export interface Metrics {
  meter: Meter;
  url?: string;
  close?(): Promise<void>;
}

/** With no port, nothing is loaded or counted. */
export async function openMetrics(
  db: Db,
  now: () => number,
  port: number | undefined,
  host: string,
): Promise<Metrics> {
  if (port === undefined) return { meter: NO_METER };
  return (await import('./exporter.node.ts')).startExporter(db, now, port, host);
}
