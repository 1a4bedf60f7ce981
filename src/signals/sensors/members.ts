import { type Rows, range } from '../../core/numbers.ts';
import { calibrated } from '../../evaluation/calibration.ts';
import { boostedScores } from '../../learners/boosting.ts';
import type { Tree } from '../../learners/tree.ts';
import type { Session } from '../../neural/runtime.ts';
import type { Scorer } from './card.ts';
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

/** A network's log-odds. Evaluation and prediction both score through here. */
export function scoreEncoded(
  windows: Windows,
  rows: Rows,
  encoding: Encoding,
  run: Session['run'],
): Promise<Float64Array> {
  return inBatches(
    rows,
    BATCH.network,
    async (batch) => (await run({ windows: encode(windows, batch, encoding) })).output,
  );
}

/** The log-odds of the windows in `rows`. A network's graph is open as `network`. */
export async function scoreMember(
  member: Scorer['members'][number],
  windows: Windows,
  rows: Rows,
  network?: Session,
): Promise<Float64Array> {
  if (member.kind === 'clock')
    return Float64Array.from(rows, (row) => member.logOdds[slotOfDay(windows, row)]);
  if (member.kind === 'trees') {
    return inBatches(rows, BATCH.trees, async (batch) =>
      boostedScores(member.trees, windowStatistics(windows, batch, member.inputs)),
    );
  }
  if (!network) throw new Error('The model has a network, and its graph is missing.');
  return scoreEncoded(windows, rows, member.encoding, network.run);
}

/** A saved model's calibrated risk for each window. */
export async function riskOf(
  { calibration, members }: Scorer,
  windows: Windows,
  network?: Session,
): Promise<Float64Array> {
  const logOdds = members.map((member) => scoreMember(member, windows, range(windows.count), network));
  return calibrated(calibration, await Promise.all(logOdds));
}
