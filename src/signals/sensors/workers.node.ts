import { Progress, type RunHooks } from '../../core/progress.ts';
import type { FitResult, Learner } from '../../evaluation/fitting.ts';
import { type Crew, type CrewOptions, withCrew } from '../crew.node.ts';
import type { Scorer } from './card.ts';
import type { MemberSpec } from './fit.ts';
import type { Member } from './members.ts';
import { byPage, CELLS, type Windows } from './windows.ts';
import type { SharedForFits, SharedForRisks, Tasks } from './worker.node.ts';

/** The child processes that fit and score sensor models. */
export class Workers {
  readonly crew: Crew<Tasks>;

  constructor(crew: Crew<Tasks>) {
    this.crew = crew;
  }

  open(windows: Windows, labels: Uint8Array): void {
    const shared: SharedForFits = [{ windows: { ...windows, pages: [] }, labels }, ...windows.pages];
    this.crew.open(shared, 2 * windows.count * CELLS * Float32Array.BYTES_PER_ELEMENT);
  }

  fitter(spec: MemberSpec): Learner<Member>['fit'] {
    return (request, cost, onProgress): Promise<FitResult<Member>> =>
      this.crew.run('fit', { spec, request }, cost, onProgress);
  }

  /** In place of `open`: a saved model's risk for each window. A process holds one page of them at a time. */
  async risks(
    model: Scorer,
    onnx: Uint8Array | undefined,
    windows: Windows,
    hooks: RunHooks = {},
  ): Promise<Float64Array> {
    this.crew.open([model, onnx] satisfies SharedForRisks, 0);
    const progress = new Progress(hooks.onProgress);
    const risks = new Float64Array(windows.count);
    const parts = byPage(windows).map(async ({ rows, part }) => {
      const own = await this.crew.run('risks', part, rows.length, progress.reserve(rows.length));
      for (let i = 0; i < rows.length; i++) risks[rows[i]] = own[i];
    });
    await Promise.all(parts);
    return risks;
  }
}

export function withWorkers<T>(options: CrewOptions, use: (workers: Workers) => Promise<T>): Promise<T> {
  return withCrew<Tasks, T>('#sensors-worker', options, (crew) => use(new Workers(crew)));
}
