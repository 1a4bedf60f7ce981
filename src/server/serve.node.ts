import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import { sql } from 'kysely';
import { z } from 'zod';
import { parseOptions } from '../core/options.ts';
import { SECOND } from '../core/time.ts';
import { isPostgres } from '../store/dialects.ts';
import { publicUrl } from '../store/options.ts';
import { issueFirstAdminLink } from '../store/staff-links.node.ts';
import { createApp } from './app.node.ts';
import { backendOptions, openBackend } from './backend.node.ts';
import { savePushSettings } from './jobs/push-settings.node.ts';
import { DEFAULT_RATES } from './limits.node.ts';
import { listen } from './listening.node.ts';
import type { Logging } from './log.node.ts';
import { openPusher, type Pusher } from './prompts/push.node.ts';

const serveOptions = backendOptions.extend({
  /** 0 takes any free one. */
  port: z.int().min(0).max(65_535).default(8080),
  host: z.string().min(1).default('127.0.0.1'),
  /** Where phones reach the server. Push services are told it, as the sender's contact. */
  url: publicUrl.optional(),
  /** Origins to push to besides the browsers' own services, such as a mock's. */
  pushOrigins: z.array(z.url()).default([]),
  /** Requests a minute that one token may make. */
  rateLimit: z.int().min(1).default(DEFAULT_RATES.perToken),
  /** Proxies on other machines, whose `X-Forwarded-For` is believed. */
  proxies: z
    .array(
      z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'Give addresses, or ranges such as 10.0.0.0/8'),
    )
    .default([]),
});

export type ServeOptions = z.input<typeof serveOptions> &
  Logging & {
    /** False spares SQLite the wait for the disk, so a power cut can lose data. Only for simulations. */
    durable?: boolean;
    /** Stands between the server and the push services. Only for simulations. */
    wrapPusher?(real: Pusher): Pusher;
  };

export interface Server {
  url: string;
  studies: string[];
  /** With `metricsPort`. */
  metricsUrl?: string;
  /** While no admin can sign in: a link, good once and for a day, that makes one. Keep it out of logs. */
  setUpLink?: string;
  /** Scores, decides and sends what is due now, without waiting for the timer. */
  tick(): Promise<void>;
  /** Finishes the requests in hand, then closes the database. */
  close(): Promise<void>;
}

const SHUTDOWN_GRACE = 10 * SECOND;
/** Longer than a proxy keeps an idle connection, or it would send on one that is just being closed. */
const KEEP_ALIVE = 130 * SECOND;

/** Runs the study server: the API, the participant's app and the prompts, on one data folder. */
export async function serve({
  now = Date.now,
  onLog,
  durable = true,
  wrapPusher = (real) => real,
  ...options
}: ServeOptions = {}): Promise<Server> {
  const { port, host, url, pushOrigins, rateLimit, proxies, ...rest } = parseOptions(serveOptions, options);
  const { services, metricsUrl, startChores, disconnect } = await openBackend(
    { ...rest, now, onLog },
    { role: 'server', jobs: 1 },
    async (db) => {
      await savePushSettings(db, { url, pushOrigins });
      return wrapPusher(await openPusher(db, { url, pushOrigins }, now));
    },
  );
  const { store, log } = services;
  if (!durable && !isPostgres(store.db)) await sql`pragma synchronous = off`.execute(store.db);
  const app = createApp(services, { ...DEFAULT_RATES, perToken: rateLimit, proxies }, url);
  const http = createAdaptorServer({ fetch: app.fetch }) as HttpServer;
  http.keepAliveTimeout = KEEP_ALIVE;
  const { url: ownUrl, port: taken } = await listen(http, port, host, '--port or --host').catch(
    async (error: unknown) => {
      await disconnect();
      throw error;
    },
  );

  const chores = startChores();
  let closing: Promise<void> | undefined;

  const shutDown = async (): Promise<void> => {
    const idle = setInterval(() => http.closeIdleConnections(), 50);
    const impatience = setTimeout(() => http.closeAllConnections(), SHUTDOWN_GRACE);
    await Promise.all([once(http.close(), 'close'), chores.stop()]);
    clearInterval(idle);
    clearTimeout(impatience);
    await disconnect();
    log('stopped');
  };
  log('started', { port: taken });
  const setUpPath = await issueFirstAdminLink(store.db);
  return {
    url: ownUrl,
    metricsUrl,
    setUpLink: setUpPath && (url ?? ownUrl.replace(/0\.0\.0\.0|\[::\]/, 'localhost')) + setUpPath,
    studies: (await store.db.selectFrom('studies').select('id').orderBy('id').execute()).map(({ id }) => id),
    tick: chores.tick,
    close: () => (closing ??= shutDown()),
  };
}
