import type { Feature } from '../route.ts';
import { pushAlerts } from './alerts.node.ts';
import { decideDue } from './round.node.ts';
import { scorersIn } from './scorers.node.ts';

export const support: Feature = {
  chores(services) {
    const scorers = scorersIn(services.store);
    const failed = new Map<string, number>();
    return [
      { name: 'decisions', runs: 'together', run: () => decideDue(services, scorers) },
      { name: 'alerts', run: () => pushAlerts(services, failed) },
    ];
  },
};
