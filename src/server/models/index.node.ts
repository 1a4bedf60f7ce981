import type { Feature } from '../route.ts';
import { supervisor } from './supervisor.node.ts';
import { trainingRoutes } from './training.node.ts';
import { versionRoutes } from './versions.node.ts';

export const models: Feature = {
  routes: [...versionRoutes, ...trainingRoutes],
  chores: (services) => [supervisor(services)],
};
