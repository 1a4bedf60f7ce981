import type { ReactNode } from 'react';
import type { Protocol } from '../../../../trial/protocol.ts';
import { Button, Confirm, Field, Notice, put, useStudy, type Values } from '../../kit.ts';
import { Changes } from './changes-list.tsx';
import type { Draft } from './draft.ts';
import { withValue } from './yaml.ts';

function Save({ draft, protocol }: { draft: Draft; protocol: Protocol }): ReactNode {
  const study = useStudy();
  const before = study.protocol.consent;
  const asksAgain = JSON.stringify(before) !== JSON.stringify(protocol.consent);
  const version = asksAgain ? Math.max(protocol.consent.version, before.version + 1) : before.version;
  const after = { ...protocol, consent: { ...protocol.consent, version } };
  const isAmendment = study.frozen !== null && JSON.stringify(after) !== JSON.stringify(study.protocol);
  async function save({ amendment }: Values): Promise<void> {
    const text =
      version === protocol.consent.version
        ? draft.text
        : withValue(draft.text, ['consent', 'version'], version);
    await put(`${study.api}/protocol`, { text, basedOn: draft.basedOn, amendment });
    draft.discard();
  }
  return (
    <Confirm
      look="primary"
      label="Review and save"
      title={isAmendment ? 'Amend the protocol' : 'Save these changes'}
      confirm="Save"
      onConfirm={save}
    >
      <Changes before={study.protocol} after={after} />
      {asksAgain && (
        <Notice tone="caution">
          The consent has changed, so everyone who has joined will be asked again.
        </Notice>
      )}
      {isAmendment && (
        <Field
          label="Reason for the amendment"
          hint="The trial was frozen at its first randomisation. The reason is kept with its results."
        >
          <textarea name="amendment" required maxLength={2000} rows={3} />
        </Field>
      )}
    </Confirm>
  );
}

/** Stays in view while there are unsaved edits. */
export function SaveBar({ draft, onJump }: { draft: Draft; onJump(line: number): void }): ReactNode {
  const { protocol, fault } = draft.checked;
  return (
    <div className="save-bar row spread">
      <p role="status" className={fault && 'fault'}>
        {fault ? `Line ${fault.line}: ${fault.problem}` : 'Unsaved changes. The protocol is valid.'}
      </p>
      <div className="row">
        <Confirm
          label="Discard"
          title="Discard your changes?"
          confirm="Discard them"
          onConfirm={draft.discard}
        >
          <p>The saved protocol stays as it is.</p>
        </Confirm>
        {protocol ? (
          <Save draft={draft} protocol={protocol} />
        ) : (
          <Button onClick={() => onJump(fault.line)}>Show the line</Button>
        )}
      </div>
    </div>
  );
}
