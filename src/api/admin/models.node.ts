export { type DeployOptions, deploy } from './deploy.node.ts';
