import type { Random } from '../../core/random.ts';

/** Few enough tries that the chance of no success does not underflow. */
const TRIES_AT_ONCE = 900;

/** By inversion, which takes one random number where trying each would take them all. */
export function binomial(random: Random, tries: number, chance: number): number {
  if (chance > 0.5) return tries - binomial(random, tries, 1 - chance);
  if (tries > TRIES_AT_ONCE)
    return binomial(random, TRIES_AT_ONCE, chance) + binomial(random, tries - TRIES_AT_ONCE, chance);
  const odds = chance / (1 - chance);
  let mass = (1 - chance) ** tries;
  let count = 0;
  for (let rest = random.uniform() - mass; rest > 0 && count < tries; rest -= mass) {
    mass *= (odds * (tries - count)) / (count + 1);
    count++;
  }
  return count;
}

/** The logarithm of a gamma variate, by Marsaglia and Tsang's method. The variate itself may underflow. */
function logGamma(random: Random, shape: number): number {
  if (shape < 1) return logGamma(random, shape + 1) - random.exponential() / shape;
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = random.normal();
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && -random.exponential() < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube)))
      return Math.log(scale * cube);
  }
}

/** A beta variate with this mean, whose variance is `share` of the most that it could be. */
export function beta(random: Random, mean: number, share: number): number {
  if (share === 0) return mean;
  const size = 1 / share - 1;
  return 1 / (1 + Math.exp(logGamma(random, size * (1 - mean)) - logGamma(random, size * mean)));
}
