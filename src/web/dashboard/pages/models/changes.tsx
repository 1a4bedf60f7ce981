// The dialogs that change which model is in use, or delete one.
import type { ReactNode } from 'react';
import { countedPeople } from '../../../../core/text.ts';
import type { ModelVersion } from '../../../../store/model-versions.node.ts';
import { runsOnPhones, type VersionedKind } from '../../../../store/schema/training.ts';
import { Confirm, Field, formatDate, Notice, post, remove, useStudy } from '../../kit.ts';
import { KINDS, nameOf } from './words.ts';

export function Erased({ model }: { model: ModelVersion | undefined }): ReactNode {
  if (!model?.erasedSince) return null;
  return (
    <Notice tone="caution">
      Version {model.version} may have learned from {countedPeople(model.erasedSince)} whose data has since
      been erased. Train a new version to leave them out.
    </Notice>
  );
}

function Amendment({ kind }: { kind: VersionedKind }): ReactNode {
  const { frozen } = useStudy();
  if (frozen === null || kind === 'posts') return null;
  return (
    <Field
      label="Reason for the amendment"
      hint={`The trial was frozen at its first randomisation, on ${formatDate(frozen)}. This change and its reason go into its record.`}
    >
      <textarea name="amendment" required maxLength={2000} rows={3} />
    </Field>
  );
}

export function Activate({ model }: { model: ModelVersion }): ReactNode {
  const { api } = useStudy();
  const { kind, version, evaluation } = model;
  const isUnproven = !runsOnPhones(kind) && evaluation?.outcome !== 'beats';
  return (
    <Confirm
      small
      label="Activate"
      aria-label={`Activate version ${version}`}
      title={`Activate ${kind} model ${version}?`}
      confirm="Activate"
      onConfirm={({ amendment, unproven }) =>
        post(`${api}/models/${kind}/activate`, { version, amendment, unproven: unproven !== undefined })
      }
    >
      <p>{KINDS[kind].purpose} You can roll back afterwards.</p>
      <Erased model={model} />
      {isUnproven && (
        <>
          <Notice tone="caution">
            {evaluation?.headline ?? 'It has no evaluation, so nothing is known of how well it does.'}
          </Notice>
          <Field label="Use it although it is unproven" hint="The audit log will say so.">
            <input type="checkbox" name="unproven" required />
          </Field>
        </>
      )}
      <Amendment kind={kind} />
    </Confirm>
  );
}

export function Delete({ model: { kind, version, previous } }: { model: ModelVersion }): ReactNode {
  const { api } = useStudy();
  return (
    <Confirm
      small
      look="danger"
      label="Delete"
      aria-label={`Delete version ${version}`}
      title={`Delete ${kind} model ${version}?`}
      confirm="Delete for good"
      onConfirm={() => remove(`${api}/models/${kind}/${version}`)}
    >
      <p>
        The model and its report go from the server. Earlier backups keep them.{' '}
        {previous && 'You will no longer be able to roll back to it.'}
      </p>
    </Confirm>
  );
}

interface RollBackProps {
  kind: VersionedKind;
  from: number;
  to: ModelVersion | undefined;
}

export function RollBack({ kind, from, to }: RollBackProps): ReactNode {
  const { api } = useStudy();
  return (
    <Confirm
      label="Roll back"
      title={`Roll back to ${nameOf(kind, to?.version ?? 0).toLowerCase()}?`}
      confirm="Roll back"
      onConfirm={({ amendment }) => post(`${api}/models/${kind}/rollback`, { from, amendment })}
    >
      <p>
        {to ? 'It was the one in use before.' : KINDS[kind].withNone}{' '}
        {from > 0 && `Version ${from} is kept, and can be activated again.`}
      </p>
      <Erased model={to} />
      <Amendment kind={kind} />
    </Confirm>
  );
}
