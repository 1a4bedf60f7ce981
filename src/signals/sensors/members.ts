import type { Rows } from '../../core/numbers.ts';
import { boostedScores } from '../../learners/boosting.ts';
import type { Tree } from '../../learners/tree.ts';
import type { Runtime } from '../../neural/runtime.ts';
import { type Encoding, encode } from './encoding.ts';
import type { Architecture, NetworkShape } from './networks.ts';
import type { Input } from './series.ts';
import { windowStatistics } from './statistics.ts';
import { slotOfDay, type Windows } from './windows.ts';

/** One fitted part of a sensor model. */
export type Member =
  | { kind: 'trees'; inputs: Input[]; trees: Tree[] }
  | {
      kind: 'network';
      architecture: Architecture;
      shape: NetworkShape;
      epochs: number;
      encoding: Encoding;
      onnx: Uint8Array;
    }
  | { kind: 'clock'; logOdds: number[] };

/** Small enough that a batch's activations stay in the processor's cache. */
const BATCH = { network: 64, trees: 1024 };

async function inBatches(
  rows: Rows,
  size: number,
  score: (batch: Rows) => Promise<ArrayLike<number>>,
): Promise<Float64Array> {
  const scores = new Float64Array(rows.length);
  for (let start = 0; start < rows.length; start += size)
    scores.set(await score(rows.subarray(start, start + size)), start);
  return scores;
}

/** The log-odds of the windows in `rows`. Evaluation and prediction both score through here. */
export async function scoreMember(
  member: Member,
  windows: Windows,
  rows: Rows,
  runtime: Runtime,
): Promise<Float64Array> {
  if (member.kind === 'clock')
    return Float64Array.from(rows, (row) => member.logOdds[slotOfDay(windows, row)]);
  if (member.kind === 'trees') {
    return inBatches(rows, BATCH.trees, async (batch) =>
      boostedScores(member.trees, windowStatistics(windows, batch, member.inputs)),
    );
  }
  if (rows.length === 0) return new Float64Array(0);
  const session = await runtime.open(member.onnx);
  return inBatches(rows, BATCH.network, async (batch) => {
    const { output } = await session.run({ windows: encode(windows, batch, member.encoding) });
    return output;
  }).finally(() => session.release());
}
