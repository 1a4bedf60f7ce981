import { z } from 'zod';
import { checkTraining } from '../../api/admin/training-options.ts';
import { MODEL_KINDS } from '../../store/schema/training.ts';
import { cancelJob, jobsOf, queueJob, trainingJob } from '../../store/training-jobs.node.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { TRAINING } from './supervisor.node.ts';

/** Those options of `evaluate` that name no file on the server, and nothing else to download. */
const request = z.strictObject({
  kind: z.enum(MODEL_KINDS),
  model: z.string().max(40).optional(),
  folds: z.int().min(2).max(20).optional(),
  epochs: z.int().optional(),
  seed: z.int().optional(),
  /** In minutes. */
  horizon: z.number().optional(),
  sensors: z.array(z.string()).max(10).optional(),
  backbone: z.enum(['google/mobilenet_v2_1.0_224', 'facebook/dinov2-small']).optional(),
});

export type TrainingRequest = z.input<typeof request>;

export const trainingRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/training',
    summary: 'The study’s latest training jobs, with their progress, newest first',
    access: 'analyst',
    returns: z.array(trainingJob),
    handle: ({ store, params }) => jobsOf(store.db, params.study),
  }),
  route({
    method: 'post',
    path: '/api/studies/{study}/training',
    summary: 'Queue a job that evaluates and trains a model, and registers it inactive. Audited',
    access: 'coordinator',
    body: request,
    returns: z.object({ id: z.string() }),
    async handle({ store, params: { study }, body: { kind, ...options }, caller, now, wake }) {
      checkTraining(kind, options);
      const job = { study, kind, options, actor: caller.name, created: now() };
      const id = await store.db.transaction().execute((db) => queueJob(db, job));
      wake(TRAINING);
      return { id };
    },
  }),
  route({
    method: 'post',
    path: '/api/studies/{study}/training/{job}/cancel',
    summary: 'Cancel a job that is queued or running. Audited',
    access: 'coordinator',
    async handle({ store, params: { study, job }, caller, now, wake }) {
      if (!(await store.db.transaction().execute((db) => cancelJob(db, study, job, caller.name, now()))))
        throw new Refusal('conflict', 'This job is not queued or running.');
      wake(TRAINING);
    },
  }),
];
