import { randomUUID } from 'node:crypto';
import type { Db } from '../../store/tables.ts';
import { CONSENT_KINDS, type Protocol } from '../../trial/protocol.ts';
import type { Consent } from '../contract.ts';
import { Refusal } from '../problems.ts';

/** Consent counts only to the text now in force, and to the kinds of data that it describes. */
export function checkedConsent({ version, kinds }: Consent, { consent }: Protocol): Consent {
  if (version !== consent.version)
    throw new Refusal('bad-request', 'The consent form has changed. Please read it again.');
  if (!kinds.includes('reports'))
    throw new Refusal('bad-request', 'Taking part needs consent to reports. To stop those, withdraw.');
  if (kinds.some((kind) => !consent.kinds[kind]))
    throw new Refusal('bad-request', 'This study does not collect that kind of data.');
  return { version, kinds: CONSENT_KINDS.filter((kind) => kinds.includes(kind)) };
}

export async function recordConsent(
  db: Db,
  participant: string,
  consent: Consent,
  time: number,
): Promise<void> {
  const { version, kinds } = consent;
  await db
    .updateTable('participants')
    .set({ consent: JSON.stringify(consent) })
    .where('id', '=', participant)
    .execute();
  await db
    .insertInto('consents')
    .values({ participant, id: randomUUID(), time, version, kinds: kinds.join(' ') })
    .execute();
  if (!kinds.includes('motion'))
    await db.deleteFrom('loggers').where('participant', '=', participant).execute();
}
