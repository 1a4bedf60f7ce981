import { normalCritical } from '../../core/distributions.ts';
import { UnlitError } from '../../core/errors.ts';
import { clamp, mean } from '../../core/numbers.ts';
import { whole } from '../../core/text.ts';
import { ALPHA } from '../effect/fit.ts';
import { type Scenario, simulatedTrial } from './scenario.ts';

export const FEWEST_PEOPLE = 4;
export const MOST_PEOPLE = 10_000;

const PILOT = { people: 1000, trials: 20 };
const STRIDE = 1.1;
/** Finer than this, the simulation's own error decides. */
const RESOLUTION = 1.02;

function outOfReach(): UnlitError {
  return new UnlitError(
    'not-enough-data',
    `That would take more than ${whole(MOST_PEOPLE)} people.`,
    'Plan for a larger effect, or more decision points.',
  );
}

/** From the standard error of a few large trials, which falls with the root of their size. */
function firstGuess(scenario: Scenario, power: number): number {
  const errors = Array.from(
    { length: PILOT.trials },
    (_, i) => simulatedTrial(scenario, PILOT.people, -1 - i)?.se ?? [],
  );
  const effect = scenario.rate === undefined ? scenario.effect : Math.log(scenario.effect);
  const needed = normalCritical(ALPHA) + normalCritical(2 * (1 - power));
  return Math.ceil(PILOT.people * ((needed * mean(errors.flat())) / effect) ** 2) + 2;
}

/** The fewest people, to within 2%, with whom `powerWith` reaches `power`. */
export async function fewestPeople(
  scenario: Scenario,
  power: number,
  powerWith: (people: number) => Promise<number>,
): Promise<number> {
  let next = firstGuess(scenario, power);
  if (!(next <= MOST_PEOPLE)) throw outOfReach();
  let [short, enough] = [0, Number.POSITIVE_INFINITY];
  for (;;) {
    const people = clamp(next, FEWEST_PEOPLE, MOST_PEOPLE);
    if ((await powerWith(people)) >= power) enough = people;
    else short = people;
    if (short === MOST_PEOPLE) throw outOfReach();
    if (enough === FEWEST_PEOPLE || enough <= Math.max(short + 1, short * RESOLUTION)) return enough;
    if (short === 0) next = Math.floor(enough / STRIDE);
    else next = Math.ceil(Number.isFinite(enough) ? (short + enough) / 2 : short * STRIDE);
  }
}
