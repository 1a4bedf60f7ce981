import type { Feature } from '../route.ts';
import { auditRoutes } from './audit.node.ts';
import { deviceRoutes } from './devices.node.ts';
import { protocolRoutes } from './protocols.node.ts';
import { signingInRoutes } from './signing-in.node.ts';
import { teamRoutes } from './team.node.ts';
import { viewerRoutes } from './viewer.node.ts';

export const accounts: Feature = {
  routes: [
    ...signingInRoutes,
    ...viewerRoutes,
    ...deviceRoutes,
    ...teamRoutes,
    ...protocolRoutes,
    ...auditRoutes,
  ],
};
