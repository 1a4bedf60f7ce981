import { z } from 'zod';
import { VERSION } from '../core/version.node.ts';
import { FEATURES } from './features.node.ts';
import { sensorLoggerRoutes } from './ingest/sensor-logger.node.ts';
import { uploadRoutes } from './ingest/uploads.node.ts';
import { openApiOf } from './openapi.node.ts';
import { accountRoutes } from './participant/account.node.ts';
import { joiningRoutes } from './participant/joining.node.ts';
import { modelRoutes } from './participant/models.node.ts';
import { type Route, route } from './route.ts';
import { participantRoutes } from './staff/participants.node.ts';
import { studyRoutes } from './staff/studies.node.ts';

let document: object | undefined;

export const ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/api/health',
    summary: 'Whether the server can reach its database',
    access: 'public',
    returns: z.object({ status: z.literal('ok'), version: z.string() }),
    async handle({ store }) {
      await store.db.selectFrom('studies').select('id').limit(1).execute();
      return { status: 'ok' as const, version: VERSION };
    },
  }),
  route({
    method: 'get',
    path: '/api/openapi.json',
    summary: 'This document',
    access: 'public',
    returns: z.object({}).loose(),
    async handle() {
      document ??= openApiOf(ROUTES);
      return { ...document };
    },
  }),
  ...joiningRoutes,
  ...accountRoutes,
  ...modelRoutes,
  ...uploadRoutes,
  ...sensorLoggerRoutes,
  ...studyRoutes,
  ...participantRoutes,
  ...FEATURES.flatMap(({ routes = [] }) => routes),
];
