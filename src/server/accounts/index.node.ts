import type { Feature } from '../route.ts';
import { viewerRoutes } from './viewer.node.ts';

export const accounts: Feature = { routes: viewerRoutes };
