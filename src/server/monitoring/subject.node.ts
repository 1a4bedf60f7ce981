import { audit } from '../../store/audit.node.ts';
import { findPerson, type Person } from '../../store/participants.ts';
import { Refusal } from '../problems.ts';
import type { Call } from '../route.ts';

export const ONE_PERSON = '/api/studies/{study}/participants/{participant}';

export type StaffCall = Call<'analyst' | 'coordinator', unknown>;

/** The person whom the path names. */
export async function subjectOf({ store, params }: StaffCall, db = store.db): Promise<Person> {
  const person = await findPerson(db, params.participant);
  if (person?.study !== params.study) throw new Refusal('not-found', 'This study has no such participant.');
  return person;
}

/** Of the study in the path, and of its participant if it names one. */
export function auditCall(
  { store, params, caller, now }: StaffCall,
  action: string,
  db = store.db,
): Promise<void> {
  return audit(db, now(), {
    actor: caller.name,
    action,
    study: params.study,
    participant: params.participant,
  });
}
