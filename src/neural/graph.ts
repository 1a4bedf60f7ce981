/** Stands in a shape for a batch size that is known only when the graph runs. */
export const ANY_BATCH = -1;

export type Shape = readonly number[];
export type Attribute =
  { int: number } | { float: number } | { ints: Shape } | { text: string } | { graph: Subgraph };

/** The body of a loop. It reads nothing but its inputs, in this order. */
export interface Subgraph {
  inputs: readonly Tensor[];
  outputs: Record<string, Tensor>;
}

/** One ONNX operator, or a graph input, or a constant. */
export interface GraphNode {
  /** Rises with creation, so sorting by it puts every node after its inputs. */
  readonly id: number;
  readonly operator: string;
  readonly inputs: readonly Tensor[];
  readonly attributes: Readonly<Record<string, Attribute>>;
  readonly outputCount: number;
  readonly inputName?: string;
  readonly data?: Float32Array | BigInt64Array;
}

/** How gradients flow back through one step, which may span many nodes. */
export interface Derivation {
  readonly id: number;
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
  /** From the gradient of each output to that of each input. */
  readonly backward: (gradients: Tensor[]) => Tensor[];
}

/** A value in a graph. It holds no numbers: ONNX Runtime computes those later. */
export interface Tensor {
  readonly node: GraphNode;
  readonly output: number;
  readonly shape: Shape;
  readonly derivation?: Derivation;
}

let nextId = 0;

export function sizeOf(shape: Shape): number {
  if (shape.includes(ANY_BATCH)) return ANY_BATCH;
  return shape.reduce((size, length) => size * length, 1);
}

function leaf(shape: Shape, content: Pick<GraphNode, 'inputName' | 'data'>): Tensor {
  const node = { id: nextId++, operator: '', inputs: [], attributes: {}, outputCount: 1 };
  return { node: { ...node, ...content }, output: 0, shape };
}

export function input(name: string, shape: Shape): Tensor {
  return leaf(shape, { inputName: name });
}

export function constant(values: ArrayLike<number>, shape: Shape = [values.length]): Tensor {
  if (values.length !== sizeOf(shape)) {
    throw new Error(`${values.length} values cannot fill the shape [${shape}].`);
  }
  return leaf(shape, { data: new Float32Array(values) });
}

export function scalar(value: number): Tensor {
  return constant([value], []);
}

export function integers(values: Shape): Tensor {
  return leaf([values.length], { data: BigInt64Array.from(values, BigInt) });
}

export function emitMany(
  operator: string,
  inputs: readonly Tensor[],
  shapes: readonly Shape[],
  attributes: Record<string, Attribute> = {},
): Tensor[] {
  const node = { id: nextId++, operator, inputs, attributes, outputCount: shapes.length };
  return shapes.map((shape, output) => ({ node, output, shape }));
}

/** Adds an ONNX operator with no gradient of its own. */
export function emit(
  operator: string,
  inputs: readonly Tensor[],
  shape: Shape,
  attributes?: Record<string, Attribute>,
): Tensor {
  return emitMany(operator, inputs, [shape], attributes)[0];
}

export function withGradients(
  results: readonly Tensor[],
  inputs: readonly Tensor[],
  backward: Derivation['backward'],
): Tensor[] {
  const outputs: Tensor[] = [];
  const derivation = { id: nextId++, inputs, outputs, backward };
  outputs.push(...results.map((result) => ({ ...result, derivation })));
  return outputs;
}

/** Gives `result` a gradient rule, replacing those of the operators that computed it. */
export function withGradient(
  result: Tensor,
  inputs: readonly Tensor[],
  backward: (gradient: Tensor) => Tensor[],
): Tensor {
  return withGradients([result], inputs, ([gradient]) => backward(gradient))[0];
}

/** The inputs that `outputs` are computed from. */
export function inputsBehind(outputs: readonly Tensor[]): Tensor[] {
  const used = [...outputs, ...nodesBehind(outputs).flatMap((node) => node.inputs)];
  return [
    ...new Map(used.filter(({ node }) => node.inputName).map((tensor) => [tensor.node, tensor])).values(),
  ];
}

export function nodesBehind(outputs: readonly Tensor[]): GraphNode[] {
  return reachable(
    outputs.map(({ node }) => node),
    (node) => node.inputs.map((tensor) => tensor.node),
  );
}

/** Everything that can be reached from `roots`, oldest first. */
export function reachable<T extends { id: number }>(roots: T[], before: (item: T) => T[]): T[] {
  const found = new Set(roots);
  for (const item of found) for (const earlier of before(item)) found.add(earlier);
  return [...found].sort((a, b) => a.id - b.id);
}
