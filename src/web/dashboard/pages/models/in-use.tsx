import type { ReactNode } from 'react';
import { allOf } from '../../../../core/text.ts';
import type { ModelVersion } from '../../../../store/model-versions.node.ts';
import { runsOnPhones, type VersionedKind } from '../../../../store/schema/training.ts';
import { Badge, Card, Notice, useStudy } from '../../kit.ts';
import { Erased, RollBack } from './changes.tsx';
import { KINDS, nameOf, verdictOf } from './words.ts';

export function InUse({ kind, versions }: { kind: VersionedKind; versions: ModelVersion[] }): ReactNode {
  const { canManage, protocol } = useStudy();
  const [model, before] = [versions.find(({ active }) => active), versions.find(({ previous }) => previous)];
  const version = model?.version ?? 0;
  const isShown = Object.values(protocol.phases).some(({ show_risk }) => show_risk);
  return (
    <Card
      title="In use"
      note={KINDS[kind].purpose}
      actions={canManage && (model || before) && <RollBack kind={kind} from={version} to={before} />}
    >
      <div className="row">
        <strong className="model-in-use">{nameOf(kind, version)}</strong>
        {model && <Badge tone={verdictOf(model).tone}>{verdictOf(model).words}</Badge>}
        {!model && kind === 'risk' && <Badge tone="caution">Not yet fitted</Badge>}
      </div>
      {!model && <p>{KINDS[kind].withNone}</p>}
      {model?.evaluation && <p>{model.evaluation.detail}</p>}
      {model?.kind === 'photos' && <p>Phones may show its estimates for {allOf(model.outputs)}.</p>}
      {model && runsOnPhones(kind) && !isShown && (
        <Notice>No phase of the protocol has show_risk, so no phone runs it yet.</Notice>
      )}
      <Erased model={model} />
    </Card>
  );
}
