import type { Rows } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { type Matrix, takeRows } from '../../learners/matrix.ts';
import { compileScoring, compileTraining } from '../../neural/compile.ts';
import { STEPS_PER_SNAPSHOT, trainEpochs } from '../../neural/epochs.ts';
import type { Tensor } from '../../neural/graph.ts';
import { dense, maskedCrossEntropy } from '../../neural/layers.ts';
import { mul, relu } from '../../neural/math.ts';
import { type Context, initialWeights, type Network, type Weights } from '../../neural/network.ts';
import type { Runtime, Session, Values } from '../../neural/runtime.ts';
import { concat, reshape, transpose } from '../../neural/shapes.ts';

const HEAD_BATCH = 50;
/** The embedding has length about 1; the hidden layer learns best from a longer one. */
const EMBEDDING_GAIN = 8;

export interface HeadSettings {
  width: number;
  dropout: number;
  learningRate: number;
}

/** For every photo. A matrix with no columns is an input that the head does not have. */
export interface HeadData {
  embedding: Matrix;
  context: Matrix;
  /** 1, 0, or −1 where unknown. */
  labels: Matrix;
}

export interface HeadInputs {
  embedding?: Tensor;
  context?: Tensor;
  /** Dropout: 0 for each dropped unit, and 1 / (1 − rate) for the others. */
  keep?: Tensor;
}

/** QuitEye's head: the context joins the image before the one hidden layer, and again after it. */
export function head(
  layers: Context,
  { embedding, context, keep }: HeadInputs,
  width: number,
  outputs: number,
): Tensor {
  const known = context ? [transpose(context)] : [];
  const seen = embedding ? [transpose(mul(embedding, EMBEDDING_GAIN))] : [];
  const hidden = relu(dense(layers, concat([...seen, ...known], 0), width));
  const kept = layers.training && keep ? mul(hidden, reshape(keep, hidden.shape)) : hidden;
  return transpose(dense(layers, concat([kept, ...known], 0), outputs));
}

/** Masks of up to `most` values, as random stretches of a long one. Drawing each afresh would cost as much as the step. */
export function dropoutMasks(
  most: number,
  rate: number,
  random: Random,
): (size: number, from: Random) => Float32Array {
  const long = new Float32Array(most + 4096).map(() => (random.chance(rate) ? 0 : 1 / (1 - rate)));
  return (size, from) => long.subarray(from.below(4096)).subarray(0, size);
}

/** Trains and scores heads of one width on one data set. */
export class HeadTrainer {
  readonly #data: HeadData;
  readonly #width: number;
  readonly #network: Network;
  readonly #sessions: Promise<Session[]>;

  constructor(data: HeadData, width: number, runtime: Runtime) {
    const sizes = Object.entries({
      embedding: data.embedding.columns,
      context: data.context.columns,
      keep: width,
    });
    this.#data = data;
    this.#width = width;
    this.#network = {
      inputs: Object.fromEntries(sizes.filter(([, size]) => size > 0).map(([name, size]) => [name, [size]])),
      forward: (layers, inputs) => head(layers, inputs, width, data.labels.columns),
    };
    const graphs = [
      compileTraining(this.#network, maskedCrossEntropy, HEAD_BATCH),
      compileScoring(this.#network),
    ];
    this.#sessions = Promise.all(graphs.map((graph) => runtime.open(graph)));
  }

  #inputs(rows: Rows): Values {
    return {
      embedding: takeRows(this.#data.embedding, rows).values,
      context: takeRows(this.#data.context, rows).values,
    };
  }

  /** The weights after each of `stops` epochs, which must rise. */
  async train(
    rows: Rows,
    { dropout, learningRate }: HeadSettings,
    stops: readonly number[],
    random: Random,
  ): Promise<Weights[]> {
    const [session] = await this.#sessions;
    const mask = dropoutMasks(STEPS_PER_SNAPSHOT * HEAD_BATCH * this.#width, dropout, random);
    const batchOf = (batch: Rows): Values => ({
      ...this.#inputs(batch),
      labels: takeRows(this.#data.labels, batch).values,
      keep: mask(batch.length * this.#width, random),
    });
    const epochs = trainEpochs(session, initialWeights(this.#network, random), rows, batchOf, {
      batch: HEAD_BATCH,
      learningRate,
      random,
    });
    const kept: Weights[] = [];
    for (let epoch = 1; kept.length < stops.length; epoch++) {
      const weights = (await epochs.next()).value;
      if (stops.includes(epoch)) kept.push(weights);
    }
    return kept;
  }

  /** Log-odds, a row for each of `rows`. */
  async score(weights: Weights, rows: Rows): Promise<Matrix> {
    const [, session] = await this.#sessions;
    const values =
      rows.length > 0
        ? (await session.run({ ...weights, ...this.#inputs(rows) })).output
        : new Float32Array(0);
    return { rows: rows.length, columns: this.#data.labels.columns, values };
  }

  async release(): Promise<void> {
    for (const session of await this.#sessions) await session.release();
  }
}
