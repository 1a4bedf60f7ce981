import { logit } from '../../core/numbers.ts';
import { HOUR } from '../../core/time.ts';
import type { Scorer, Term } from './card.ts';
import type { Circumstance } from './circumstances.ts';

function scale(item: string, centre: number, weight: number): Term {
  return { kind: 'answer', item, range: [1, 5], centre, weight };
}

function yesNo(item: string, weight: number): Term {
  return { kind: 'answer', item, range: [0, 1], centre: 0.2, weight };
}

function circumstance(name: Circumstance, centre: number, weight: number): Term {
  return { kind: 'circumstance', name, centre, weight };
}

/**
 * What serves before any training. It asks about the six things in Smart-T's lapse score (Businelle
 * et al., 2016) and adds the person's own pattern. The weights are round numbers set by hand.
 */
export const DAY_ONE_RULE: Scorer = {
  horizon: HOUR,
  // A lapse every other day, spread over 16 waking hours.
  intercept: logit(0.03),
  terms: [
    scale('urge', 2.5, 0.5),
    scale('stress', 2.5, 0.25),
    scale('motivation', 4, -0.25),
    yesNo('alcohol', 0.8),
    yesNo('with_smoker', 0.8),
    yesNo('cigarettes_at_hand', 0.8),
    circumstance('own_rate', Math.log(0.5), 0.8),
    circumstance('own_hour', 0, 0.7),
    circumstance('usual_place', 0, 0.25),
    circumstance('soon_after_waking', 0.4, 0.4),
    circumstance('early_days', 0, 0.4),
    circumstance('just_lapsed', 0, 0.5),
    circumstance('craved_lately', 0, 0.5),
  ],
};
