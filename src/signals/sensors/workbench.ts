import { type Rows, take } from '../../core/numbers.ts';
import { auc } from '../../evaluation/ranking.ts';
import type { Runtime } from '../../neural/runtime.ts';
import type { Member } from './members.ts';
import type { Windows } from './windows.ts';

/** What a fit has at hand in its process. */
export interface Workbench {
  windows: Windows;
  labels: Uint8Array;
  runtime: Runtime;
  onProgress: (share: number) => void;
}

export interface Fit {
  /** Log-odds of the held-out rows, then of the target's. */
  scores: Float64Array;
  rounds: number;
  /** Made only when it is to be kept. */
  member: () => Member;
}

export function judgeBy({ labels }: Workbench, rows: Rows): (scores: Float64Array) => number {
  const truth = take(labels, rows);
  return (scores) => auc(scores, truth);
}
