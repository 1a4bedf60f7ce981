import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { SECOND } from '../../core/time.ts';
import type { Db } from '../../store/tables.ts';
import { listen } from '../listening.node.ts';
import type { Metrics } from './index.node.ts';
import { meterIn } from './instruments.node.ts';

/** Well within Prometheus's ten seconds, so that a stuck database does not hide the other metrics. */
const PATIENCE = 3 * SECOND;

/** Read from the database, so that it also grows when no process is deciding at all. */
async function overdueSeconds(db: Db, now: number): Promise<number> {
  const { first } = await db
    .selectFrom('participants')
    .select(({ fn }) => fn.min('next_decision').as('first'))
    .executeTakeFirstOrThrow();
  return Math.max(0, now - (first ?? now)) / SECOND;
}

export async function startExporter(db: Db, now: () => number, port: number, host: string): Promise<Metrics> {
  const register = new Registry();
  const gauge = (name: string, help: string): Gauge => new Gauge({ name, help, registers: [register] });
  const up = gauge('unlit_database_up', 'Whether the database answered during this scrape');
  const overdue = gauge('unlit_decisions_overdue_seconds', 'Age of the oldest decision point still waiting');
  const http = createServer(async ({ url }, response) => {
    if (url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    const seconds = await Promise.race([
      overdueSeconds(db, now()).catch(() => undefined),
      setTimeout(PATIENCE, undefined, { ref: false }),
    ]);
    up.set(Number(seconds !== undefined));
    if (seconds !== undefined) overdue.set(seconds);
    response.writeHead(200, { 'content-type': register.contentType }).end(await register.metrics());
  });
  const { url } = await listen(http, port, host, '--metrics-port or --metrics-host');
  collectDefaultMetrics({ register });
  return {
    meter: meterIn(register),
    url: `${url}/metrics`,
    async close() {
      http.close().closeAllConnections();
      await once(http, 'close');
    },
  };
}
