import { randomUUID } from 'node:crypto';
import type { Db } from './tables.ts';

export interface Deed {
  /** A member of staff's name, `participant`, or `command line`. */
  actor: string;
  action: string;
  study?: string;
  participant?: string;
}

export async function audit(
  db: Db,
  time: number,
  { actor, action, study, participant }: Deed,
): Promise<void> {
  await db
    .insertInto('audit')
    .values({ id: randomUUID(), time, actor, action, study: study ?? null, participant: participant ?? null })
    .execute();
}
