import { type ReactNode, useState } from 'react';
import { countedPeople } from '../../../../core/text.ts';
import type { ModelVersion } from '../../../../store/model-versions.node.ts';
import { runsOnPhones, type VersionedKind } from '../../../../store/schema/training.ts';
import { Badge, Card, Empty, formatDateTime, useStudy } from '../../kit.ts';
import { Activate, Delete } from './changes.tsx';
import { aucInWords, Comparison } from './comparison.tsx';
import { KINDS, verdictOf } from './words.ts';

function Version({ model, children }: { model: ModelVersion; children: ReactNode }): ReactNode {
  const { api, canManage } = useStudy();
  const { kind, version, evaluation, active, erasedSince } = model;
  const isBarred = runsOnPhones(kind) && model.outputs.length === 0;
  return (
    <li>
      <div>
        <div className="row">
          <h3>Version {version}</h3>
          {active && <Badge tone="info">In use</Badge>}
          <Badge tone={verdictOf(model).tone}>{verdictOf(model).words}</Badge>
          {erasedSince > 0 && <Badge tone="caution">{countedPeople(erasedSince)} erased since</Badge>}
        </div>
        {evaluation && (
          <p>
            {evaluation.headline} AUC {aucInWords(evaluation)}
            {evaluation.simulated && ', on simulated data'}.
          </p>
        )}
        {isBarred && <p>It cannot be activated: phones show only what beat its baselines.</p>}
        <p className="soft">
          {formatDateTime(model.created)}, by {model.maker}
        </p>
      </div>
      <div className="row">
        {children}
        {evaluation?.hasReport && (
          <a
            className="button small"
            href={`${api}/models/${kind}/${version}/report`}
            target="_blank"
            rel="noreferrer"
            aria-label={`Report of version ${version}, in a new tab`}
          >
            Report
          </a>
        )}
        {canManage && !active && !isBarred && <Activate model={model} />}
        {canManage && !active && <Delete model={model} />}
      </div>
    </li>
  );
}

export function Versions({ kind, versions }: { kind: VersionedKind; versions: ModelVersion[] }): ReactNode {
  const [ticked, setTicked] = useState<number[]>([]);
  const evaluated = versions.flatMap(({ version, evaluation }) =>
    evaluation ? { version, ...evaluation } : [],
  );
  const compared = evaluated.filter(({ version }) => ticked.includes(version));
  const canCompare = evaluated.length > 1;
  const toggle = (version: number): void =>
    setTicked(ticked.includes(version) ? ticked.filter((other) => other !== version) : [...ticked, version]);
  return (
    <>
      <Card title="Versions" note={canCompare && 'Tick two or more to compare them.'}>
        {versions.length === 0 ? (
          <Empty title={`No ${kind} model has been trained yet`}>
            A coordinator can train one once the study has {KINDS[kind].needs}.
          </Empty>
        ) : (
          <ul className="model-list">
            {versions.map((model) => (
              <Version key={model.id} model={model}>
                {canCompare && model.evaluation && (
                  <label className="model-tick">
                    <input
                      type="checkbox"
                      aria-label={`Compare version ${model.version}`}
                      checked={ticked.includes(model.version)}
                      onChange={() => toggle(model.version)}
                    />
                    Compare
                  </label>
                )}
              </Version>
            ))}
          </ul>
        )}
      </Card>
      {compared.length > 1 && <Comparison kind={kind} compared={compared} />}
    </>
  );
}
