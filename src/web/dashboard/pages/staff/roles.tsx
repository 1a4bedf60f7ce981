import { type ReactNode, useState } from 'react';
import type { Grant } from '../../../../store/staff.node.ts';
import type { Role } from '../../../../store/tables.ts';
import { Field, inWords, Options, useViewer, type Values } from '../../kit.ts';

export const ROLE_WORDS: Record<Role, string> = {
  analyst: 'Reads a study’s figures and downloads its tables.',
  unblinded: 'An analyst who also sees a trial’s assignments and effects before the data lock.',
  coordinator: 'An analyst who also invites and follows participants, and edits the protocol.',
  admin: 'Runs every study, the staff and the audit log. Blinded, unless named otherwise for a study.',
};

export function grantsFrom({ admin, ...rest }: Values): Grant[] {
  const inStudies = Object.entries(rest)
    .filter(([field, role]) => field.startsWith('in:') && role)
    .map(([field, role]) => ({ role: role as Role, study: field.slice('in:'.length) }));
  return admin ? [{ role: 'admin', study: null }, ...inStudies] : inStudies;
}

export function RoleFields({ held = [] }: { held?: Grant[] }): ReactNode {
  const { studies } = useViewer();
  const [isAdmin, setAdmin] = useState(held.some(({ role }) => role === 'admin'));
  const roles: Role[] = isAdmin ? ['unblinded'] : ['analyst', 'coordinator', 'unblinded'];
  return (
    <>
      <Field label="Admin" hint={ROLE_WORDS.admin}>
        <input
          name="admin"
          type="checkbox"
          checked={isAdmin}
          onChange={({ target }) => setAdmin(target.checked)}
        />
      </Field>
      {studies.map(({ id, title }) => (
        <Field key={`${id} ${isAdmin}`} label={`Role in ${id}`} hint={title}>
          <select name={`in:${id}`} defaultValue={held.find(({ study }) => study === id)?.role}>
            <option value="">{isAdmin ? 'Admin, blinded' : 'No access'}</option>
            <Options of={roles.map((role) => [role, inWords(role)])} />
          </select>
        </Field>
      ))}
    </>
  );
}
