import type { z } from 'zod';
import type { Person } from '../store/participants.ts';
import type { Queue } from '../store/queue/queue.node.ts';
import type { Grant } from '../store/staff.node.ts';
import type { Store } from '../store/store.node.ts';
import { RANKS, type Rank } from '../store/tables.ts';
import type { Sessions } from './accounts/sessions.node.ts';
import type { Meter } from './metrics/meter.ts';
import type { Pusher } from './prompts/push.node.ts';

/** What every request and job works with. */
export interface Services {
  store: Store;
  /** Only with PostgreSQL. */
  queue: Queue | undefined;
  now(): number;
  pusher: Pusher;
  meter: Meter;
  /** Runs the chore of this name soon, in some process, without waiting for its timer. */
  wake(chore: string): void;
  /** Takes no secret, id or answer. */
  log(event: string, details?: object): void;
}

export type Access = 'public' | 'participant' | 'logger' | Rank;

export function isForStaff(access: Access): access is Rank {
  return RANKS.some((rank) => rank === access);
}

export interface Staff {
  name: string;
  /** In the study that the path names, or else their highest. */
  role: Rank;
  grants: Grant[];
  /** Whether they are named to see this study's assignments with outcomes before the data lock. */
  unblinded: boolean;
}

export interface Callers extends Record<Rank, Staff> {
  public: undefined;
  /** `device` is the hash of the token that was used. */
  participant: Person & { device: string };
  logger: Person & { source: string };
}

export interface Call<A extends Access, Body> extends Services {
  caller: Callers[A];
  params: Record<string, string>;
  query: Record<string, string>;
  body: Body;
  /** For headers, and for a body that is not JSON. */
  request: Request;
  /** When the request began to come in, which on a slow line is long before its body has. */
  arrived: number;
  /** The sender's, for counting guesses. */
  address: string;
  /** Where phones reach the server, if `serve` was told. */
  publicUrl: string | undefined;
  sessions: Sessions;
}

/** One definition serves the router, the access check and the OpenAPI document. */
export interface Route<A extends Access = Access, Body = unknown, Result = unknown> {
  method: 'get' | 'post' | 'put' | 'delete';
  /** With parameters in braces. `{study}` is checked against the member of staff's own. */
  path: string;
  summary: string;
  access: A;
  body?: z.ZodType<Body>;
  /** JSON of this shape, a `Response` of one of these media types, or without this no content. */
  returns?: z.ZodType<Result> | string[];
  /** The largest body, where the usual one is too small. */
  bytes?: number;
  /** The body proves its sender, so only a refused request counts against the address's limit. */
  signed?: true;
  handle(call: Call<A, Body>): Promise<NoInfer<Result> | Response>;
}

/** Work that no request starts. Each runs every few seconds, and never beside itself. */
export interface Chore {
  name: string;
  /** Among several processes, one runs it at a time, unless it locks its own rows and says so here. */
  runs?: 'together';
  /** `signal` is aborted at shutdown, which waits for the run to end, and if its turn passes to another process. */
  run(signal: AbortSignal): Promise<void>;
  /** While work that it started goes on, it keeps its turn and runs twice a second. */
  isBusy?(): boolean;
  /** Ends that work. */
  close?(): Promise<void>;
}

export interface Feature {
  routes?: Route[];
  chores?(services: Services): Chore[];
}

export function route<A extends Access, Body = undefined, Result = void>(
  definition: Route<A, Body, Result>,
): Route {
  return definition as unknown as Route;
}
