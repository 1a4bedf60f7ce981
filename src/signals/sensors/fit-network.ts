import { concatRows, type Rows, take } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { FitRequest } from '../../evaluation/fitting.ts';
import { trainRounds } from '../../learners/stopping.ts';
import { compileScoring, compileTraining } from '../../neural/compile.ts';
import { trainEpochs } from '../../neural/epochs.ts';
import { crossEntropy } from '../../neural/layers.ts';
import { initialWeights, type Network, type Weights } from '../../neural/network.ts';
import type { Runtime, Session, Values } from '../../neural/runtime.ts';
import { encode, fitEncoding, widthOf } from './encoding.ts';
import { scoreEncoded } from './members.ts';
import { type Architecture, type NetworkShape, sensorNetwork } from './networks.ts';
import type { Input } from './series.ts';
import { type Fit, judgeBy, type Workbench } from './workbench.ts';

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

export const EPOCHS = { limit: 30, patience: 3, usual: 10 };

/** Opening a graph takes as long as a small epoch, so a process keeps those that it has opened. */
const opened = new Map<string, Promise<Session[]>>();

function sessionsFor(network: Network, spec: NetworkSpec, runtime: Runtime): Promise<Session[]> {
  const key = JSON.stringify([network.inputs, spec.architecture, spec.shape, spec.batch]);
  const sessions =
    opened.get(key) ??
    Promise.all(
      [compileTraining(network, crossEntropy, spec.batch), compileScoring(network)].map(runtime.open),
    );
  opened.set(key, sessions);
  return sessions;
}

export async function fitNetwork(spec: NetworkSpec, request: FitRequest, bench: Workbench): Promise<Fit> {
  const { windows } = bench;
  const { train, heldOut, target } = request;
  const { architecture, shape, batch, learningRate } = spec;
  const fixed = spec.epochs ?? request.rounds;
  const encoding = fitEncoding(windows, train, spec.inputs, spec.reduced);
  const network = sensorNetwork(architecture, widthOf(encoding), shape);
  const [training, scoring] = await sessionsFor(network, spec, bench.runtime);
  const random = new Random(request.seed);
  const batchOf = (rows: Rows): Values => ({
    windows: encode(windows, rows, encoding, spec.reduced ? undefined : random),
    labels: new Float32Array(take(bench.labels, rows)),
  });
  const onProgress = (done: number): void =>
    bench.onProgress(fixed ? done / fixed : 1 - Math.exp(-done / (EPOCHS.usual / 2)));
  const score = (weights: Weights, rows: Rows): Promise<Float64Array> =>
    scoreEncoded(windows, rows, encoding, (inputs) => scoring.run({ ...weights, ...inputs }));
  const judge = judgeBy(bench, heldOut);

  const schedule = { batch, learningRate, random, onProgress };
  const epochs = trainEpochs(training, initialWeights(network, random), train, batchOf, schedule);
  const { model, rounds } = await trainRounds(
    async () => (await epochs.next()).value,
    { ...EPOCHS, limit: fixed ?? EPOCHS.limit },
    fixed ? undefined : async (weights) => judge(await score(weights, heldOut)),
  );
  return {
    scores: await score(model, concatRows([heldOut, target])),
    rounds,
    member: () => ({
      kind: 'network',
      architecture,
      shape,
      epochs: rounds,
      encoding,
      onnx: compileScoring(network, model),
    }),
  };
}
