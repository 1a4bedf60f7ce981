/** Why a decision point was not randomised, with words for staff. The first that holds is logged. */
export const UNAVAILABLE = {
  missed: 'The server was not running at the time',
  stopped: 'Prompts were switched off',
  not_in_phase: 'Not in a phase with support',
  asleep: 'Asleep, or too near bedtime to measure the outcome',
  paused: 'They had paused prompts',
  driving: 'They had said that they were driving',
  just_prompted: 'Too soon after the last randomisation',
  daily_cap: 'The day’s limit was reached',
  low_risk: 'Risk was below the threshold',
  control_arm: 'In the control arm',
} as const;
export type Unavailable = keyof typeof UNAVAILABLE;

export const ARMS = ['support', 'control'] as const;
export type Arm = (typeof ARMS)[number];
