import { concatRows, type Rows, take } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { FitRequest, FitResult } from '../../evaluation/fitting.ts';
import { auc } from '../../evaluation/ranking.ts';
import { boost } from '../../learners/boosting.ts';
import { type Stopped, trainRounds } from '../../learners/stopping.ts';
import { addTreeScores, type Tree } from '../../learners/tree.ts';
import { compileScoring, compileTraining } from '../../neural/compile.ts';
import { trainEpochs } from '../../neural/epochs.ts';
import { crossEntropy } from '../../neural/layers.ts';
import { initialWeights, type Weights } from '../../neural/network.ts';
import type { Runtime, Values } from '../../neural/runtime.ts';
import { encode, fitEncoding, widthOf } from './encoding.ts';
import { type Member, scoreMember } from './members.ts';
import { type Architecture, type NetworkShape, sensorNetwork } from './networks.ts';
import type { Input } from './series.ts';
import { windowStatistics } from './statistics.ts';
import type { Windows } from './windows.ts';

export interface NetworkSpec {
  kind: 'network';
  inputs: Input[];
  architecture: Architecture;
  shape: NetworkShape;
  reduced: boolean;
  batch: number;
  learningRate: number;
  /** Exactly this many, with no early stop. */
  epochs: number | undefined;
}

export type MemberSpec = { kind: 'trees'; inputs: Input[] } | NetworkSpec;

export interface Workbench {
  windows: Windows;
  labels: Uint8Array;
  runtime: Runtime;
  onProgress: (share: number) => void;
}

export const EPOCHS = { limit: 30, patience: 3, usual: 10 };
/** Trees are added, and judged, ten at a time. */
const TREE_ROUNDS = { limit: 50, patience: 5, usual: 20, trees: 10 };

function judgeBy({ labels }: Workbench, rows: Rows): (scores: Float64Array) => number {
  const truth = take(labels, rows);
  return (scores) => auc(scores, truth);
}

async function fitTrees(inputs: Input[], request: FitRequest, bench: Workbench): Promise<Stopped<Member>> {
  const { windows, labels } = bench;
  const stopsEarly = request.heldOut.length > 0;
  const limit = request.rounds ?? (stopsEarly ? TREE_ROUNDS.limit : TREE_ROUNDS.usual);
  const random = new Random(request.seed);
  const grown = boost(
    windowStatistics(windows, request.train, inputs, random),
    take(labels, request.train),
    random,
  );
  const heldOut = windowStatistics(windows, request.heldOut, inputs);
  const heldOutScores = new Float64Array(heldOut.rows);
  const trees: Tree[] = [];
  const next = (): Member => {
    for (let added = 0; added < TREE_ROUNDS.trees; added++) {
      const tree = grown.next().value;
      trees.push(tree);
      addTreeScores(tree, heldOut, heldOutScores);
    }
    bench.onProgress(trees.length / TREE_ROUNDS.trees / limit);
    return { kind: 'trees', inputs, trees: [...trees] };
  };
  const judge = judgeBy(bench, request.heldOut);
  return trainRounds(next, { ...TREE_ROUNDS, limit }, stopsEarly ? () => judge(heldOutScores) : undefined);
}

async function fitNetwork(
  spec: NetworkSpec,
  request: FitRequest,
  bench: Workbench,
): Promise<Stopped<Member>> {
  const { windows, runtime } = bench;
  const { train, heldOut } = request;
  const { architecture, shape, batch, learningRate } = spec;
  const fixed = spec.epochs ?? request.rounds;
  const encoding = fitEncoding(windows, train, spec.inputs, spec.reduced);
  const network = sensorNetwork(architecture, widthOf(encoding), shape);
  const random = new Random(request.seed);
  const batchOf = (rows: Rows): Values => ({
    windows: encode(windows, rows, encoding, spec.reduced ? undefined : random),
    labels: new Float32Array(take(bench.labels, rows)),
  });
  const onProgress = (done: number): void =>
    bench.onProgress(fixed ? done / fixed : 1 - Math.exp(-done / (EPOCHS.usual / 2)));
  const asMember = (weights: Weights, epochs: number): Member => ({
    kind: 'network',
    architecture,
    shape,
    epochs,
    encoding,
    onnx: compileScoring(network, weights),
  });
  const judge = judgeBy(bench, heldOut);

  const session = await runtime.open(compileTraining(network, crossEntropy, batch));
  const epochs = trainEpochs(session, initialWeights(network, random), train, batchOf, {
    batch,
    learningRate,
    random,
    onProgress,
  });
  const { model, rounds } = await trainRounds(
    async () => (await epochs.next()).value,
    { ...EPOCHS, limit: fixed ?? EPOCHS.limit },
    fixed
      ? undefined
      : async (weights) => judge(await scoreMember(asMember(weights, 0), windows, heldOut, runtime)),
  ).finally(() => session.release());
  return { model: asMember(model, rounds), rounds };
}

export async function fitMember(
  spec: MemberSpec,
  request: FitRequest,
  bench: Workbench,
): Promise<FitResult<Member>> {
  const { model, rounds } = await (spec.kind === 'trees'
    ? fitTrees(spec.inputs, request, bench)
    : fitNetwork(spec, request, bench));
  const { heldOut, target } = request;
  const scores = await scoreMember(model, bench.windows, concatRows([heldOut, target]), bench.runtime);
  return {
    heldOut: scores.slice(0, heldOut.length),
    target: scores.slice(heldOut.length),
    rounds,
    fitted: request.keep ? model : undefined,
  };
}
