import { Counter, Histogram, type Registry } from 'prom-client';
import { SECOND } from '../../core/time.ts';
import type { PushOutcome } from '../prompts/push.node.ts';
import type { Meter } from './meter.ts';

const REQUEST_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10];
const CHORE_SECONDS = [0.01, 0.1, 1, 5, 15, 30, 60, 120, 300, 600];
const PUSH_OUTCOMES: PushOutcome[] = ['pushed', 'gone', 'busy', 'refused', 'unknown'];

export function meterIn(register: Registry): Meter {
  const registers = [register];
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ name: `unlit_${name}_total`, help, labelNames, registers });
  const timer = (name: string, help: string, buckets: number[], ...labelNames: string[]): Histogram =>
    new Histogram({ name: `unlit_${name}_seconds`, help, buckets, labelNames, registers });

  const requests = counter('requests', 'Requests answered', 'method', 'route', 'status');
  const latency = timer('request', 'Time until an answer began', REQUEST_SECONDS, 'method', 'route');
  const records = counter('records', 'Records uploaded by the app, repeats included', 'outcome');
  const lag = timer('decision_lag', 'Time from a decision point to its decision', CHORE_SECONDS);
  const missed = counter('decisions_missed', 'Decision points that were reached too late');
  const pushes = counter('survey_pushes', 'Pushes of surveys', 'outcome');
  const chores = timer('chore', 'Time that a run of background work took', CHORE_SECONDS, 'chore');
  // Not `job`, which Prometheus keeps for itself.
  const errors = counter('errors', 'Errors in the log', 'source');
  // Prometheus sees no increase in a series that is born at 1.
  for (const outcome of PUSH_OUTCOMES) pushes.inc({ outcome }, 0);

  return {
    request(method, route, status, took) {
      requests.inc({ method, route, status });
      latency.observe({ method, route }, took / SECOND);
    },
    records(accepted, rejected) {
      records.inc({ outcome: 'accepted' }, accepted);
      records.inc({ outcome: 'rejected' }, rejected);
    },
    decided: (late) => lag.observe(late / SECOND),
    missed: () => missed.inc(),
    pushed: (outcome) => pushes.inc({ outcome }),
    ran(chore, took) {
      chores.observe({ chore }, took / SECOND);
      errors.inc({ source: chore }, 0);
    },
    failed: (source) => errors.inc({ source }),
  };
}
