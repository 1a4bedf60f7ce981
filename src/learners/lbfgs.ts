import { dot } from './matrix.ts';

/** Returns the value at `point`, and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

const MEMORY = 5;
const MOST_STEPS = 500;
const SUFFICIENT_DECREASE = 1e-4;

interface Step {
  moved: Float64Array;
  turned: Float64Array;
  curvature: number;
}

function addTimes(into: Float64Array, times: number, values: Float64Array): void {
  for (let i = 0; i < into.length; i++) into[i] += times * values[i];
}

function largest(values: Float64Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) most = Math.max(most, Math.abs(values[i]));
  return most;
}

/** The gradient times the inverse Hessian that the last steps suggest. */
function uphill(gradient: Float64Array, steps: readonly Step[], direction: Float64Array): void {
  direction.set(gradient);
  const shares = steps.toReversed().map(({ moved, turned, curvature }) => {
    const share = dot(moved, direction) / curvature;
    addTimes(direction, -share, turned);
    return share;
  });
  const last = steps.at(-1);
  const scale = last ? last.curvature / dot(last.turned, last.turned) : dot(gradient, gradient) ** -0.5;
  for (let i = 0; i < direction.length; i++) direction[i] *= scale;
  for (const { moved, turned, curvature } of steps)
    addTimes(direction, (shares.pop() as number) - dot(turned, direction) / curvature, moved);
}

/** Limited-memory BFGS (Nocedal, 1980) for a convex objective, until no slope exceeds `tolerance`. */
export function minimise(objective: Objective, size: number, tolerance: number): Float64Array {
  const vector = (): Float64Array => new Float64Array(size);
  let [point, gradient, next, nextGradient] = [vector(), vector(), vector(), vector()];
  const direction = vector();
  const steps: Step[] = [];
  let value = objective(point, gradient);
  for (let done = 0; done < MOST_STEPS && largest(gradient) > tolerance; done++) {
    uphill(gradient, steps, direction);
    const slope = dot(gradient, direction);
    const before = value;
    for (let length = 1; ; length /= 2) {
      if (length < 1e-10) return point;
      next.set(point);
      addTimes(next, -length, direction);
      value = objective(next, nextGradient);
      if (value <= before - SUFFICIENT_DECREASE * length * slope) break;
    }
    const step = (steps.length === MEMORY && steps.shift()) || {
      moved: vector(),
      turned: vector(),
      curvature: 0,
    };
    for (let i = 0; i < size; i++) {
      step.moved[i] = next[i] - point[i];
      step.turned[i] = nextGradient[i] - gradient[i];
    }
    step.curvature = dot(step.moved, step.turned);
    if (step.curvature > 0) steps.push(step);
    [point, gradient, next, nextGradient] = [next, nextGradient, point, gradient];
  }
  return point;
}
