import type { Rows } from '../../core/numbers.ts';
import type { FitResult, Learner } from '../../evaluation/fitting.ts';
import { type Crew, type CrewOptions, withCrew } from '../crew.node.ts';
import type { MemberSpec } from './fit.ts';
import type { Member } from './members.ts';
import { CELLS, type Windows } from './windows.ts';
import type { Shared, Tasks } from './worker.node.ts';

/** The child processes that fit and score sensor models. */
export class Workers {
  readonly crew: Crew<Tasks>;

  constructor(crew: Crew<Tasks>) {
    this.crew = crew;
  }

  open(windows: Windows, labels: Uint8Array = new Uint8Array(0)): void {
    const shared: Shared = [{ windows: { ...windows, pages: [] }, labels }, ...windows.pages];
    this.crew.open(shared, 2 * windows.count * CELLS * Float32Array.BYTES_PER_ELEMENT);
  }

  fitter(spec: MemberSpec): Learner<Member>['fit'] {
    return (request, cost, onProgress): Promise<FitResult<Member>> =>
      this.crew.run('fit', { spec, request }, cost, onProgress);
  }

  score(member: Member, rows: Rows): Promise<Float64Array> {
    return this.crew.run('score', { member, rows }, rows.length);
  }
}

export function withWorkers<T>(options: CrewOptions, use: (workers: Workers) => Promise<T>): Promise<T> {
  return withCrew<Tasks, T>('#sensors-worker', options, (crew) => use(new Workers(crew)));
}
