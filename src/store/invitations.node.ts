import { newCode } from '../trial/codes.ts';
import { audit } from './audit.node.ts';
import { hashOf } from './secrets.node.ts';
import type { Db } from './tables.ts';

export const MOST_INVITATIONS = 1000;

/** Each code enrols one person. Only its hash is kept, so it cannot be shown again. */
export async function createInvitations(
  db: Db,
  study: string,
  count: number,
  actor: string,
  now: number,
): Promise<string[]> {
  const codes = Array.from({ length: count }, () => newCode());
  await db.transaction().execute(async (transaction) => {
    await transaction
      .insertInto('invitations')
      .values(codes.map((code) => ({ hash: hashOf(code), study, created: now })))
      .execute();
    await audit(transaction, now, { actor, action: `invite ${count}`, study });
  });
  return codes;
}
