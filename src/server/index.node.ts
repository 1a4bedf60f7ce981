import { onDemand } from '../core/on-demand.ts';

export type {
  BackupContents,
  BackupKeyOptions,
  BackupOptions,
  RestoreOptions,
  VerifyBackupOptions,
} from '../api/admin/backup.node.ts';
export type { SimulatedForumOptions } from '../api/admin/community.node.ts';
export type { DeployOptions } from '../api/admin/deploy.node.ts';
export type { ExportOptions } from '../api/admin/export.node.ts';
export type { DemoLinkOptions, InviteOptions, LinkOptions, StaffOptions } from '../api/admin/people.node.ts';
export type {
  ActivateOptions,
  DeleteModelOptions,
  ListModelsOptions,
  RegisterOptions,
  RollBackOptions,
} from '../api/admin/register.node.ts';
export type { StudyOptions } from '../api/admin/studies.node.ts';
export type { TrainModelOptions } from '../api/admin/training.node.ts';
export type { TrialOptions } from '../api/admin/trials.node.ts';
export type { ModelVersion } from '../store/model-versions.node.ts';
export { protocolTemplate } from '../trial/templates/index.ts';
export type { Demo, DemoOptions } from './demo/index.node.ts';
export type { Worker, WorkOptions } from './jobs/work.node.ts';
export type { ServeOptions, Server } from './serve.node.ts';

export const serve = onDemand(async () => (await import('./serve.node.ts')).serve);
export const work = onDemand(async () => (await import('./jobs/work.node.ts')).work);
export const demo = onDemand(async () => (await import('./demo/index.node.ts')).demo);

const backups = () => import('../api/admin/backup.node.ts');
const people = () => import('../api/admin/people.node.ts');
const register = () => import('../api/admin/register.node.ts');
const trials = () => import('../api/admin/trials.node.ts');

export const saveStudy = onDemand(async () => (await import('../api/admin/studies.node.ts')).saveStudy);
export const exportStudy = onDemand(async () => (await import('../api/admin/export.node.ts')).exportStudy);
export const loadSimulatedForum = onDemand(
  async () => (await import('../api/admin/community.node.ts')).loadSimulatedForum,
);
export const trainModel = onDemand(async () => (await import('../api/admin/training.node.ts')).trainModel);
export const deploy = onDemand(async () => (await import('../api/admin/deploy.node.ts')).deploy);
export const listModels = onDemand(async () => (await register()).listModels);
export const registerModel = onDemand(async () => (await register()).registerModel);
export const activateModel = onDemand(async () => (await register()).activateModel);
export const rollBackModel = onDemand(async () => (await register()).rollBackModel);
export const deleteModel = onDemand(async () => (await register()).deleteModel);
export const invite = onDemand(async () => (await people()).invite);
export const setStaff = onDemand(async () => (await people()).setStaff);
export const passwordLink = onDemand(async () => (await people()).passwordLink);
export const demoLink = onDemand(async () => (await people()).demoLink);
export const stopPrompts = onDemand(async () => (await trials()).stopPrompts);
export const resumePrompts = onDemand(async () => (await trials()).resumePrompts);
export const lockTrial = onDemand(async () => (await trials()).lockTrial);
export const setBackupKey = onDemand(async () => (await backups()).setBackupKey);
export const backup = onDemand(async () => (await backups()).backup);
export const verifyBackup = onDemand(async () => (await backups()).verifyBackup);
export const restore = onDemand(async () => (await backups()).restore);
