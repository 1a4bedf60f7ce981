import type { Feature } from '../route.ts';
import { labelRoutes } from './labels.node.ts';
import { memberRoutes } from './members.node.ts';
import { overviewRoutes } from './overview.node.ts';
import { recommendingRoutes } from './recommending.node.ts';
import { upkeep } from './upkeep.node.ts';
import { uploadRoutes } from './uploads.node.ts';
import { webhookRoutes } from './webhook.node.ts';

export const community: Feature = {
  routes: [webhookRoutes, uploadRoutes, overviewRoutes, memberRoutes, recommendingRoutes, labelRoutes].flat(),
  chores: (services) => [upkeep(services)],
};
