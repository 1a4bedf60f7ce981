import type { ReactNode } from 'react';
import { Confirm, Field, post, put, useStudy } from '../../kit.ts';

export function StopSwitch(): ReactNode {
  const { api, canManage, stopped } = useStudy();
  if (!canManage) return null;
  const flip = (): Promise<unknown> => put(`${api}/trial/stopped`, { stopped: stopped === null });
  return stopped === null ? (
    <Confirm
      label="Stop all prompts"
      title="Stop all prompts?"
      confirm="Stop them"
      look="danger"
      onConfirm={flip}
    >
      <p>
        Nobody will be sent a message or a survey until you resume. People can still log, and ask the app for
        help.
      </p>
    </Confirm>
  ) : (
    <Confirm
      label="Resume prompts"
      title="Resume prompts?"
      confirm="Resume them"
      look="primary"
      onConfirm={flip}
    >
      <p>Messages and surveys start again from now.</p>
    </Confirm>
  );
}

export function LockButton(): ReactNode {
  const { id, api, role, frozen, locked } = useStudy();
  if (role !== 'admin' || frozen === null || locked !== null) return null;
  async function lock({ study }: Record<string, string>): Promise<void> {
    if (study.trim() !== id) throw new Error(`Type ${id} to go ahead.`);
    await post(`${api}/trial/lock`);
  }
  return (
    <Confirm
      label="Lock the data"
      title="Lock the data for good?"
      confirm="Lock"
      look="danger"
      onConfirm={lock}
    >
      <p>
        Randomisation ends, and all of the study’s staff can see its effects. Outcomes, follow-up answers and
        carbon monoxide readings that arrive later are left out of the analysis. This cannot be undone.
      </p>
      <Field label="The study’s id" hint={`Type ${id} to confirm.`}>
        <input name="study" required autoComplete="off" autoCapitalize="none" />
      </Field>
    </Confirm>
  );
}
