/** A convex objective, which keeps track of where it stands. */
export interface Descent {
  size: number;
  /** Writes the gradient here. */
  slope(into: Float64Array): void;
  /** Moves to about the lowest point along `direction`, and returns the multiple of it that this took. */
  advance(direction: Float64Array): number;
}

const MEMORY = 5;
const MOST_STEPS = 500;

interface Step {
  direction: Float64Array;
  length: number;
  /** The change in the gradient. */
  turn: Float64Array;
  curvature: number;
  share: number;
}

/** Adds `times` × `values`, scales, and returns the product with `next`, in one pass. */
function update(
  into: Float64Array,
  times: number,
  values: Float64Array,
  scale: number,
  next: Float64Array,
): number {
  let product = 0;
  for (let i = 0; i < into.length; i++) {
    const value = scale * (into[i] + times * values[i]);
    into[i] = value;
    product += value * next[i];
  }
  return product;
}

/** Minus the gradient, times the inverse Hessian that `steps` suggest. They come newest first. */
function downhill(gradient: Float64Array, steps: readonly Step[], scale: number, into: Float64Array): void {
  let product = update(into.fill(0), -1, gradient, 1, steps[0]?.direction ?? gradient);
  steps.forEach((step, index) => {
    const older = steps[index + 1];
    step.share = product / step.curvature;
    product = update(into, -step.share, step.turn, older ? 1 : scale, older?.direction ?? step.turn);
  });
  for (let index = steps.length - 1; index >= 0; index--) {
    const { direction, length, curvature, share } = steps[index];
    product = update(
      into,
      share * length - product / curvature,
      direction,
      1,
      steps[index - 1]?.turn ?? gradient,
    );
  }
}

/** Turns the old gradient into the change since, and returns the scale of the Hessian and the steepest slope. */
function record(step: Step, gradient: Float64Array): [scale: number, steepest: number] {
  const { turn, direction } = step;
  let curvature = 0;
  let squares = 0;
  let steepest = 0;
  for (let i = 0; i < turn.length; i++) {
    const change = gradient[i] - turn[i];
    turn[i] = change;
    curvature += change * direction[i];
    squares += change * change;
    if (Math.abs(gradient[i]) > steepest) steepest = Math.abs(gradient[i]);
  }
  step.curvature = curvature;
  return [(step.length * curvature) / squares, steepest];
}

/** Limited-memory BFGS (Nocedal, 1980), until no slope exceeds `tolerance`. */
export function minimise(descent: Descent, tolerance: number): void {
  const { size } = descent;
  let [gradient, direction, spare]: Float64Array[] = [0, 1, 2].map(() => new Float64Array(size));
  const steps: Step[] = [];
  let [scale, steepest] = [1, Infinity];
  descent.slope(gradient);
  for (let done = 0; done < MOST_STEPS && steepest > tolerance; done++) {
    downhill(gradient, steps, scale, direction);
    const step = { direction, length: descent.advance(direction), turn: gradient, curvature: 0, share: 0 };
    gradient = spare;
    descent.slope(gradient);
    [scale, steepest] = record(step, gradient);
    if (!(scale > 0)) return;
    const oldest = steps.unshift(step) > MEMORY ? steps.pop() : undefined;
    [direction, spare] = [
      oldest?.direction ?? new Float64Array(size),
      oldest?.turn ?? new Float64Array(size),
    ];
  }
}
