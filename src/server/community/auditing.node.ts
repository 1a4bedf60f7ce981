import { audit } from '../../store/audit.node.ts';
import { forForums } from '../../store/locking.ts';
import type { Db } from '../../store/tables.ts';
import type { Call } from '../route.ts';

/** Does `work` and logs it, both or neither. The log never names a member, as it outlasts their erasure. */
export function audited<T>(
  { store, caller, params, now }: Call<'analyst' | 'coordinator', unknown>,
  action: string,
  work: (db: Db, study: string) => Promise<T>,
  participant?: string,
): Promise<T> {
  return forForums(store.db, async (db) => {
    const result = await work(db, params.study);
    await audit(db, now(), { actor: caller.name, action, study: params.study, participant });
    return result;
  });
}
