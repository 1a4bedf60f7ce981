/** The chance that a standard normal value exceeds `z`, to about 12 digits even far out. */
export function normalAbove(z: number): number {
  if (z < 0) return 1 - normalAbove(-z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < 2.5) {
    // Abramowitz and Stegun, 26.2.11.
    let total = 0;
    for (let term = z, odd = 3; term > 1e-16; odd += 2) {
      total += term;
      term *= (z * z) / odd;
    }
    return 0.5 - density * total;
  }
  // Their 26.2.14, which converges the sooner the larger z is.
  let fraction = z;
  for (let depth = Math.ceil(8 + 260 / (z * z)); depth > 0; depth--) fraction = z + depth / fraction;
  return density / fraction;
}

export function normalBetween(low: number, high: number): number {
  return low + high < 0 ? normalAbove(-high) - normalAbove(-low) : normalAbove(low) - normalAbove(high);
}

/** The chance that Student's t lies further from 0 than `t` (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
export function studentBeyond(t: number, degrees: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(degrees));
  const isOdd = degrees % 2 === 1;
  const [scale, ratio] = [isOdd ? 2 / Math.PI : 1, Math.cos(angle) ** 2];
  let [power, term] = isOdd ? [1, Math.cos(angle)] : [0, 1];
  const sumWhile = (goesOn: (total: number) => boolean): number => {
    let total = 0;
    for (; goesOn(total); power += 2) {
      total += term;
      term *= (ratio * (power + 1)) / (power + 2);
    }
    return Math.sin(angle) * total;
  };
  const beyond = 1 - scale * ((isOdd ? angle : 0) + sumWhile(() => power <= degrees - 2));
  // The whole series sums to 1, so its remaining terms give a small tail without cancellation.
  return beyond < 1e-4 ? scale * sumWhile((total) => term > 1e-17 * total + 1e-300) : beyond;
}

/** Where a falling function of positive numbers comes down to `level`, by bisection. */
function fallsTo(level: number, falling: (x: number) => number): number {
  let [low, high] = [0, 1];
  while (falling(high) > level) [low, high] = [high, 2 * high];
  while (high - low > 1e-13 * high) {
    const middle = (low + high) / 2;
    if (falling(middle) > level) low = middle;
    else high = middle;
  }
  return high;
}

/** The distance from 0 that Student's t exceeds with this chance. */
export function studentCritical(chance: number, degrees: number): number {
  return fallsTo(chance, (t) => studentBeyond(t, degrees));
}

/** The distance from 0 that a standard normal value exceeds with this chance. */
export function normalCritical(chance: number): number {
  return fallsTo(chance / 2, normalAbove);
}
