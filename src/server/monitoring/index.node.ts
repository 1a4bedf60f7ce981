import { sweepScratch } from '../../store/scratch.node.ts';
import { refreshTallies } from '../../store/tallies/tallies.node.ts';
import type { Chore, Feature, Services } from '../route.ts';
import { acknowledgeRoute } from './alerts.node.ts';
import { exportRoutes } from './export/routes.node.ts';
import { observationRoutes } from './observations.node.ts';
import { overviewRoute } from './person.node.ts';
import { timelineRoute } from './timeline.node.ts';
import { todayRoutes } from './today.node.ts';

/** Real milliseconds, so that a simulation's quick ticks do not each count. A page counts a few that are left. */
const LEAST_PAUSE = 10_000;

function upkeep({ store, now }: Services): Chore {
  const { db } = store;
  let last = -Infinity;
  return {
    name: 'monitoring',
    async run() {
      if (performance.now() - last < LEAST_PAUSE) return;
      for (const { id } of await db.selectFrom('studies').select('id').execute())
        await refreshTallies(db, id, now());
      await sweepScratch(store);
      last = performance.now();
    },
  };
}

export const monitoring: Feature = {
  routes: [
    ...todayRoutes,
    overviewRoute,
    timelineRoute,
    acknowledgeRoute,
    ...observationRoutes,
    ...exportRoutes,
  ],
  chores: (services) => [upkeep(services)],
};
