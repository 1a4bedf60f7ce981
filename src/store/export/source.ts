import { protocolsOf } from '../studies.ts';
import type { Db } from '../tables.ts';
import { LOG_TABLES } from './logs.ts';
import { OBSERVATION_TABLES } from './observations.ts';
import { type Blinding, type ExportTable, type Source, STUDY_TABLES } from './tables.ts';
import { TRIAL_TABLES } from './trial.ts';

export const EXPORT_TABLES: Record<string, ExportTable> = {
  ...STUDY_TABLES,
  ...LOG_TABLES,
  ...TRIAL_TABLES,
  ...OBSERVATION_TABLES,
};

export async function sourceFor({ db }: { db: Db }, study: string, blinded: Blinding): Promise<Source> {
  return { db, study, protocols: await protocolsOf(db, study), blinded };
}

/** By name, those that this study has and this reader may see. */
export function tablesOf({ protocols, blinded }: Source): Map<string, ExportTable> {
  const isWithheld = ({ revealsAssignment, holdsOutcomes }: ExportTable): boolean | undefined =>
    (blinded && revealsAssignment) || (blinded === 'fully' && holdsOutcomes);
  return new Map(
    Object.entries(EXPORT_TABLES).filter(
      ([, table]) => (table.applies?.(protocols) ?? true) && !isWithheld(table),
    ),
  );
}

export function columnsIn(table: ExportTable, { protocols }: Source): string[] {
  return [...new Set(table.columns(protocols))];
}
