export type { ModelVersion } from '../../store/model-versions.node.ts';
export { type DeployOptions, deploy } from './deploy.node.ts';
export {
  type ActivateOptions,
  activateModel,
  type ListModelsOptions,
  listModels,
  type RegisterOptions,
  type RollBackOptions,
  registerModel,
  rollBackModel,
} from './register.node.ts';
export { type TrainModelOptions, trainModel } from './training.node.ts';
