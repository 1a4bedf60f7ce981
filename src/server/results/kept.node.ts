// A large trial's latest figures, kept in the database so that they outlast a restart. They are totals only.
import { VERSION } from '../../core/version.node.ts';
import { keepValue, keptValue } from '../../store/server-state.ts';
import type { Db } from '../../store/tables.ts';
import { milestonesOf } from '../../store/trials.node.ts';
import { type Figures, figuresOf } from './figures.node.ts';

export interface Kept {
  /** What would make the figures wrong, and not merely old. */
  basis: string;
  /** In real time, whatever the server's clock. */
  saved: number;
  figures: Figures;
}

function nameFor(study: string): string {
  return `figures of ${study}`;
}

async function basisOf(db: Db, study: string): Promise<string> {
  const { version, erased } = await db
    .selectFrom('studies')
    .selectAll()
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  return [VERSION, version, erased, (await milestonesOf(db, study)).locked].join();
}

/** Nothing, if they are from before an erasure, a new protocol, the lock or an upgrade. */
export async function keptFigures(db: Db, study: string): Promise<Kept | undefined> {
  const kept = await keptValue<Kept>(db, nameFor(study));
  return kept?.basis === (await basisOf(db, study)) ? kept : undefined;
}

export async function keepFigures(db: Db, study: string, now: number): Promise<void> {
  // Taken first, so that an erasure during the work spoils its result.
  const basis = await basisOf(db, study);
  const figures = await figuresOf(db, study, now);
  await keepValue(db, nameFor(study), { basis, saved: Date.now(), figures } satisfies Kept);
}
