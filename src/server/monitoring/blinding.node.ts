import type { Blinding } from '../../store/export/tables.ts';
import { isBlinded } from '../../store/trials.node.ts';
import type { StaffCall } from './subject.node.ts';

/**
 * No blinded member of staff may have assignments by one route and outcomes by another. An analyst never sees
 * an assignment, and so may have outcomes. A coordinator can look up anyone's, and so may not.
 */
export async function blindingOf({ store, params, caller }: StaffCall): Promise<Blinding> {
  return (await isBlinded(store.db, params.study, caller)) && (caller.role === 'analyst' || 'fully');
}
