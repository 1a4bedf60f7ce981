export * from '../api/admin/backup.node.ts';
export * from '../api/admin/community.node.ts';
export { type ExportOptions, exportStudy } from '../api/admin/export.node.ts';
export * from '../api/admin/models.node.ts';
export * from '../api/admin/people.node.ts';
export {
  type StudyOptions,
  saveStudy,
} from '../api/admin/studies.node.ts';
export * from '../api/admin/trials.node.ts';
export { protocolTemplate } from '../trial/templates/index.ts';
export { type Demo, type DemoOptions, demo } from './demo/index.node.ts';
export { type Worker, type WorkOptions, work } from './jobs/work.node.ts';
export { type ServeOptions, type Server, serve } from './serve.node.ts';
