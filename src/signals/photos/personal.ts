// Adapts a trained photo model to one person. It needs no Node and no ONNX Runtime.
import { fitLogistic, type Linear } from '../../learners/logistic.ts';

/** How many of the embedding's leading components tell one person's places apart. */
const COMPONENTS = 48;
/** People differ in their overall log-odds with about this variance. */
const LEVEL_VARIANCE = 1;

/** One photo, for one output. */
export interface Sight {
  embedding: ArrayLike<number>;
  /** The model's calibrated log-odds, before personalising. */
  logOdds: number;
}

export interface ConfirmedSight extends Sight {
  label: number;
}

function direction(embedding: ArrayLike<number>): number[] {
  const leading = Array.from({ length: Math.min(COMPONENTS, embedding.length) }, (_, i) => embedding[i]);
  const length = Math.hypot(...leading) || 1;
  return leading.map((value) => value / length);
}

/**
 * A correction to the log-odds: the person's own level, and how it varies with the kind of scene.
 * It is the most probable one under a normal prior, so a few photos move it only a little. `variance`
 * is that of the scene weights, from the model's `personalVariance`; with 0 only the level adapts.
 */
export function fitPersonal(confirmed: readonly ConfirmedSight[], variance: number): Linear {
  const directions = confirmed.map(({ embedding }) => (variance > 0 ? direction(embedding) : []));
  const columns = (directions[0] ?? []).map((_, j) => Float64Array.from(directions, (own) => own[j]));
  const prior = {
    offsets: Float64Array.from(confirmed, ({ logOdds }) => logOdds),
    interceptRidge: 1 / LEVEL_VARIANCE,
  };
  return fitLogistic(
    columns,
    Float64Array.from(confirmed, ({ label }) => label),
    1 / variance,
    prior,
  );
}

export function personalLogOdds({ weights, intercept }: Linear, { embedding, logOdds }: Sight): number {
  const own = weights.length > 0 ? direction(embedding) : [];
  return weights.reduce((total, weight, j) => total + weight * own[j], logOdds + intercept);
}
