import { type ReactNode, useEffect, useState } from 'react';
import type { ModelVersion } from '../../../../store/model-versions.node.ts';
import { MODEL_KINDS } from '../../../../store/schema/training.ts';
import type { TrainingJob } from '../../../../store/training-jobs.node.ts';
import {
  Badge,
  go,
  Loaded,
  PageHeader,
  type PageProps,
  type Query,
  reloadAll,
  Tabs,
  useApi,
  useStudy,
} from '../../kit.ts';
import { CalibrationCard } from './calibration.tsx';
import { InUse } from './in-use.tsx';
import { isUnfinished, Jobs } from './jobs.tsx';
import { Train } from './train.tsx';
import { Versions } from './versions.tsx';
import { KINDS } from './words.ts';
import './models.css';

const IDLE_MS = 15_000;

/** Follows closely while a job is under way, and reads the page again when one ends. */
function useJobs(): Query<TrainingJob[]> {
  const [underWay, setUnderWay] = useState(0);
  const query = useApi<TrainingJob[]>(`${useStudy().api}/training`, { refreshMs: underWay ? 1000 : IDLE_MS });
  const count = query.data?.filter(isUnfinished).length ?? 0;
  useEffect(() => {
    if (count < underWay) reloadAll();
    setUnderWay(count);
  }, [count, underWay]);
  return query;
}

export default function ModelsPage({ path }: PageProps): ReactNode {
  const { api, canManage, href } = useStudy();
  const kind = MODEL_KINDS.find((known) => known === path[0]) ?? 'risk';
  const [versions, jobs] = [useApi<ModelVersion[]>(`${api}/models`, { refreshMs: IDLE_MS }), useJobs()];
  const training = jobs.data?.filter(isUnfinished).map((job) => job.kind) ?? [];
  const tabs = MODEL_KINDS.map((id) => ({
    id,
    label: (
      <>
        {KINDS[id].label} {training.includes(id) && <Badge tone="info">training</Badge>}
      </>
    ),
  }));
  return (
    <>
      <PageHeader
        title="Models"
        lead="Train on the data so far, see how each version does, and choose which is used."
        actions={canManage && <Train kind={kind} disabled={training.includes(kind)} />}
      />
      <Tabs label="Kind of model" tabs={tabs} value={kind} onChange={(id) => go(href('models', id))}>
        <Loaded query={versions}>
          {(all) => {
            const own = all.filter((model) => model.kind === kind);
            return (
              <>
                <InUse kind={kind} versions={own} />
                <Loaded query={jobs}>
                  {(list) => <Jobs jobs={list.filter((job) => job.kind === kind)} />}
                </Loaded>
                <Versions key={kind} kind={kind} versions={own} />
                {kind === 'risk' && <CalibrationCard />}
              </>
            );
          }}
        </Loaded>
      </Tabs>
    </>
  );
}
