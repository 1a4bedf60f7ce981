import type { ReactNode } from 'react';
import { counted, percent } from '../../../../core/text.ts';
import { type JobState, STAGES, type Stage } from '../../../../store/schema/training.ts';
import type { TrainingJob } from '../../../../store/training-jobs.node.ts';
import { Badge, Card, Confirm, formatDateTime, inWords, post, type Tone, useStudy } from '../../kit.ts';

const TONES: Record<JobState, Tone> = {
  queued: 'neutral',
  running: 'info',
  done: 'good',
  failed: 'danger',
  cancelled: 'neutral',
  interrupted: 'caution',
};

const STEPS: Record<Stage, string> = {
  copying: 'Copying the study’s data',
  evaluating: 'Testing on people it has not seen',
  training: 'Training on everyone',
};

export function isUnfinished({ state }: TrainingJob): boolean {
  return state === 'queued' || state === 'running';
}

function summaryOf({ state, stage, ahead, version, problem }: TrainingJob): string {
  if (state === 'queued')
    return ahead > 0 ? `Waiting for ${counted(ahead, 'other job')}.` : 'About to start.';
  if (state === 'running')
    return stage ? `Step ${STAGES.indexOf(stage) + 1} of ${STAGES.length}: ${STEPS[stage]}` : 'Starting';
  if (state === 'done') return `It made version ${version}.`;
  return problem ?? 'Nothing was kept.';
}

function Job({ job }: { job: TrainingJob }): ReactNode {
  const { api, canManage } = useStudy();
  const { id, state, progress, notes, remedy } = job;
  return (
    <li>
      <div>
        <p role="status">
          <Badge tone={TONES[state]}>{inWords(state)}</Badge> {summaryOf(job)} {remedy}
        </p>
        {state === 'running' && (
          <div className="model-progress">
            <progress aria-label="This step" value={progress || undefined} />
            {progress > 0 && percent(Math.floor(100 * progress) / 100)}
          </div>
        )}
        <p className="soft">
          {formatDateTime(job.created)}, by {job.actor}
        </p>
        {notes.length > 0 && (
          <details open={state === 'running'}>
            <summary>{counted(notes.length, 'note')}</summary>
            {[...new Set(notes)].map((note) => (
              <p key={note} className="soft">
                {note}
              </p>
            ))}
          </details>
        )}
      </div>
      {canManage && isUnfinished(job) && (
        <Confirm
          small
          label="Stop training"
          title="Stop this training?"
          confirm="Stop training"
          onConfirm={() => post(`${api}/training/${id}/cancel`)}
        >
          <p>Its work so far and its copy of the data are deleted. The model in use does not change.</p>
        </Confirm>
      )}
    </li>
  );
}

export function Jobs({ jobs: [latest, ...earlier] }: { jobs: TrainingJob[] }): ReactNode {
  if (!latest) return null;
  return (
    <Card title="Training" note={isUnfinished(latest) && 'It carries on if you leave this page.'}>
      <ul className="model-list">
        <Job job={latest} />
      </ul>
      {earlier.length > 0 && (
        <details>
          <summary>{counted(earlier.length, 'earlier job')}</summary>
          <ul className="model-list">
            {earlier.map((job) => (
              <Job key={job.id} job={job} />
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}
