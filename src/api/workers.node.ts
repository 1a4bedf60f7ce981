import { UnlitError } from '../core/errors.ts';
import type { Elsewhere } from '../signals/crew.node.ts';
import type { Exchange } from '../store/queue/tickets.node.ts';

/** Both or neither. They are never read from the environment, so that no data leaves the machine unasked. */
export interface WorkerOptions {
  /** The `postgres://` URL that the workers use. */
  database?: string;
  /** Their bucket's URL. The fits' inputs pass through it, and are removed afterwards. */
  objects?: string;
  /** In place of both, for a server that already has the way to its workers. */
  elsewhere?: Elsewhere;
}

export async function elsewhereFor(exchange: Exchange, ticket: string): Promise<Elsewhere> {
  const { Handing } = await import('./handing.node.ts');
  return (script, signal) => new Handing(exchange, ticket, script, signal);
}

/** Gives `use` the way to the workers, if any were asked for. */
export async function withWorkers<T>(
  { database, objects }: WorkerOptions,
  use: (elsewhere?: Elsewhere) => Promise<T>,
): Promise<T> {
  if (database === undefined && objects === undefined) return use();
  const { checkBucket, checkDatabase } = await import('../store/location.node.ts');
  if (!database || !objects)
    throw new UnlitError(
      'usage',
      'Workers are reached through a database and a bucket.',
      'Give both --database and --objects, or neither.',
    );
  checkDatabase(database);
  checkBucket(objects);
  const blobs = (await import('../store/bucket.node.ts')).bucketBlobs(objects);
  const { filesOf, takeTicket } = await import('../store/queue/tickets.node.ts');
  const queue = await (await import('../store/queue/queue.node.ts')).openQueue(database, 'client');
  try {
    if (!(await queue.survey()).hasWorkers)
      throw new UnlitError(
        'failed',
        'No worker is connected to this database.',
        'Start `unlit worker`, or leave out --database and --objects.',
      );
    const ticket = await takeTicket({ queue, blobs });
    try {
      // Later uploads wait for a store that is away. A wrong key should be said at once.
      await blobs.put(`${filesOf(ticket.id)}begun`, new Uint8Array(1));
      return await use(await elsewhereFor({ queue, blobs }, ticket.id));
    } finally {
      await ticket.release();
    }
  } finally {
    await queue.close();
  }
}
