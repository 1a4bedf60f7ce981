export interface Stopping {
  /** The most rounds to run. */
  limit: number;
  /** How many rounds without a better score end the search. */
  patience: number;
}

export interface Stopped<Model> {
  model: Model;
  rounds: number;
}

/** Trains round by round and keeps the model that `judge` scores highest, or else the last. */
export async function trainRounds<Model>(
  next: () => Model | Promise<Model>,
  { limit, patience }: Stopping,
  judge?: (model: Model) => number | Promise<number>,
): Promise<Stopped<Model>> {
  const scoreOf = async (model: Model, rounds: number): Promise<number> => {
    const score = await judge?.(model);
    // Held-out rows of one class give no score, and so no reason to stop.
    return score === undefined || Number.isNaN(score) ? rounds : score;
  };
  let best = { model: await next(), rounds: 1 };
  let bestScore = await scoreOf(best.model, 1);
  for (let rounds = 2; rounds <= limit && rounds - best.rounds <= patience; rounds++) {
    const model = await next();
    const score = await scoreOf(model, rounds);
    if (score > bestScore) [best, bestScore] = [{ model, rounds }, score];
  }
  return best;
}
