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
  let total = 0;
  let term = isOdd ? Math.cos(angle) : 1;
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    total += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  const within = Math.sin(angle) * total;
  return Math.max(0, 1 - (isOdd ? (2 / Math.PI) * (angle + within) : within));
}
