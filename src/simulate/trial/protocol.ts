import type { Protocol } from '../../trial/protocol.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import { TRIAL_PROTOCOL } from '../../trial/templates/trial.ts';
import type { Simulation } from '../options.ts';

/** The trial template at the simulation's length, with the follow-ups that fit in it. */
export function simulatedProtocol({ baselineDays, afterDays, controlArm }: Simulation): Protocol {
  const { follow_ups: plan, intervention, ...template } = readProtocol(TRIAL_PROTOCOL, 'study.yaml');
  const days = plan?.days.filter((day) => day + plan.open_days <= afterDays) ?? [];
  return {
    ...template,
    simulated: true,
    baseline_days: baselineDays,
    follow_up_days: afterDays,
    intervention: intervention && { ...intervention, control_arm: controlArm },
    ...(plan && days.length > 0 && { follow_ups: { ...plan, days } }),
  };
}
