import { Random } from '../../core/random.ts';
import { USUAL_NUMERATOR } from '../effect/analysis.ts';
import { ALPHA, orNothing, testOf } from '../effect/fit.ts';
import { weightOf } from '../effect/points.ts';
import { designOfTallies, fitTallies, type Pair, type Tally, THE_EFFECT } from '../effect/tallies.ts';
import { beta, binomial } from './draws.ts';

export interface Scenario {
  /** The chance of the outcome without a prompt. Undefined makes the outcome continuous, with a deviation of 1. */
  rate?: number;
  /** A relative risk, or for a continuous outcome a difference. */
  effect: number;
  /** Half the people have an effect that is this much larger, and half this much smaller. */
  effectSpread: number;
  /** The share of the outcome's variance that lies between people. */
  icc: number;
  days: number;
  /** Randomised decision points. */
  perDay: number;
  probability: number;
  /** The share of outcomes that are known. */
  answered: number;
  seed: number;
}

/** The highest rate that a person can have without a prompt, so that theirs with one is still a chance. */
function ceilingOf({ effect, effectSpread }: Scenario): number {
  return 1 / Math.max(1, effect + effectSpread);
}

/** The highest `icc` that leaves everyone's rate under that ceiling. */
export function mostIcc(scenario: Scenario, rate: number): number {
  return (ceilingOf(scenario) - rate) / (1 - rate);
}

function simulatedPerson(scenario: Scenario, random: Random): Pair<Tally> {
  const { rate, icc, probability } = scenario;
  const points = Math.floor(scenario.days * scenario.perDay + random.uniform());
  const known = binomial(random, points, scenario.answered);
  const treated = binomial(random, known, probability);
  const effect = scenario.effect + (random.chance(0.5) ? 1 : -1) * scenario.effectSpread;
  const ceiling = ceilingOf(scenario);
  const level =
    rate === undefined
      ? random.normal(0, Math.sqrt(icc))
      : ceiling * beta(random, rate / ceiling, icc / mostIcc(scenario, rate));
  const tally = (arm: number, count: number): Tally => {
    const total =
      rate === undefined
        ? random.normal(count * (level + arm * effect), Math.sqrt(count * (1 - icc)))
        : binomial(random, count, Math.min(1, arm ? level * effect : level));
    const weight = weightOf(arm, probability, USUAL_NUMERATOR);
    return { answered: weight * count, missing: 0, total: weight * total };
  };
  return [tally(0, known - treated), tally(1, treated)];
}

/**
 * One simulated trial, analysed as `effect` would without covariates. A larger trial of the same
 * number starts with the same people, so that power rises smoothly with size.
 */
export function simulatedTrial(
  scenario: Scenario,
  people: number,
  number: number,
): { isClear: boolean; se: number } | undefined {
  const random = new Random(scenario.seed, 'power', number);
  const tallies = Array.from({ length: people }, () => simulatedPerson(scenario, random));
  const method = scenario.rate === undefined ? 'wcls' : 'emee';
  return orNothing(() => {
    const { p, se } = testOf(
      fitTallies(method, designOfTallies(tallies, USUAL_NUMERATOR), 'auto'),
      THE_EFFECT,
    );
    return { isClear: p < ALPHA, se };
  });
}
