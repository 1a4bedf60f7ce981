import type { AlertRule } from './intervention.ts';
import type { Answers } from './items.ts';
import type { Protocol } from './protocol.ts';

/** The rules that these answers set off. */
export function alertsFor({ alerts = [] }: Protocol, survey: string, answers: Answers): AlertRule[] {
  return alerts.filter(
    (rule) => rule.survey === survey && [answers[rule.item]].flat().some((own) => rule.answers.includes(own)),
  );
}
