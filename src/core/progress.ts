/** How a caller follows and stops a long call. */
export interface RunHooks {
  signal?: AbortSignal;
  /** The share of the work that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** A remark or warning for the user. */
  onNote?: (note: string) => void;
}

/** Adds up many pieces of work of unequal cost. */
export class Progress {
  readonly #report: (share: number) => void;
  #total = 0;
  #done = 0;

  constructor(report: (share: number) => void = () => undefined) {
    this.#report = report;
  }

  /** Announces a piece of work, and returns the function that reports its own share done. */
  reserve(cost: number): (share: number) => void {
    let counted = 0;
    this.#total += cost;
    return (share) => {
      if (cost === 0 || share <= counted) return;
      this.#done += (share - counted) * cost;
      counted = share;
      this.#report(Math.min(1, this.#done / this.#total));
    };
  }
}
