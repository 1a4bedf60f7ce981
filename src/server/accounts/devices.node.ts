import { z } from 'zod';
import { pushSubscription } from '../contract.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { checkSubscription } from '../subscriptions.node.ts';

const MOST_DEVICES = 20;
const devices = z.array(z.string());

export const deviceRoutes = [
  route({
    method: 'get',
    path: '/api/staff/me/push',
    summary: 'The push endpoints that your alerts go to',
    access: 'analyst',
    returns: devices,
    async handle({ store: { db }, caller }) {
      const rows = await db
        .selectFrom('staff_push')
        .select('endpoint')
        .where('name', '=', caller.name)
        .execute();
      return rows.map(({ endpoint }) => endpoint);
    },
  }),
  route({
    method: 'put',
    path: '/api/staff/me/push',
    summary: 'Have the alerts that name you pushed to a device',
    access: 'analyst',
    body: pushSubscription,
    async handle({ store: { db }, caller: { name }, body, pusher }) {
      checkSubscription(pusher, body);
      const others = await db
        .selectFrom('staff_push')
        .select('endpoint')
        .where('name', '=', name)
        .where('endpoint', '!=', body.endpoint)
        .execute();
      if (others.length >= MOST_DEVICES)
        throw new Refusal('conflict', `Your alerts already go to ${MOST_DEVICES} devices.`);
      const row = { endpoint: body.endpoint, name, subscription: JSON.stringify(body) };
      await db
        .insertInto('staff_push')
        .values(row)
        .onConflict((on) => on.column('endpoint').doUpdateSet(row))
        .execute();
    },
  }),
  route({
    method: 'post',
    path: '/api/staff/me/push/stop',
    summary: 'Stop pushing your alerts to these endpoints',
    access: 'analyst',
    body: devices.min(1).max(MOST_DEVICES),
    async handle({ store: { db }, caller, body }) {
      await db
        .deleteFrom('staff_push')
        .where('name', '=', caller.name)
        .where('endpoint', 'in', body)
        .execute();
    },
  }),
];
