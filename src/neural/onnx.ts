import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import {
  ANY_BATCH,
  type Attribute,
  type GraphNode,
  inputsBehind,
  nodesBehind,
  type Subgraph,
  type Tensor,
} from './graph.ts';

// Field numbers and enumerations are those of onnx.proto.
const IR_VERSION = 8;
const OPSET = 18;
const ELEMENT = { float: 1, int64: 7 };
const ATTRIBUTE = { float: 1, int: 2, text: 3, graph: 5, ints: 7 };

class Message {
  readonly writer = new BinaryWriter();

  integer(field: number, value: number): this {
    this.writer.tag(field, WireType.Varint).int64(value);
    return this;
  }

  float(field: number, value: number): this {
    this.writer.tag(field, WireType.Bit32).float(value);
    return this;
  }

  text(field: number, value: string): this {
    this.writer.tag(field, WireType.LengthDelimited).string(value);
    return this;
  }

  bytes(field: number, value: Uint8Array): this {
    this.writer.tag(field, WireType.LengthDelimited).bytes(value);
    return this;
  }

  nested(field: number, fill: (inner: this) => void): this {
    this.writer.tag(field, WireType.LengthDelimited).fork();
    fill(this);
    this.writer.join();
    return this;
  }
}

function writeAttribute(message: Message, name: string, value: Attribute): void {
  message.text(1, name);
  if ('float' in value) message.float(2, value.float).integer(20, ATTRIBUTE.float);
  else if ('graph' in value)
    message.nested(6, () => writeGraph(message, value.graph, 'body')).integer(20, ATTRIBUTE.graph);
  else if ('text' in value) message.text(4, value.text).integer(20, ATTRIBUTE.text);
  else if ('int' in value) message.integer(3, value.int).integer(20, ATTRIBUTE.int);
  else {
    for (const item of value.ints) message.integer(8, item);
    message.integer(20, ATTRIBUTE.ints);
  }
}

function writeValueInfo(message: Message, name: string, { shape }: Tensor): void {
  const writeShape = (): void => {
    for (const length of shape) {
      message.nested(1, () => (length === ANY_BATCH ? message.text(2, 'batch') : message.integer(1, length)));
    }
  };
  message.text(1, name);
  message.nested(2, () => message.nested(1, () => message.integer(1, ELEMENT.float).nested(2, writeShape)));
}

/** `prefix` keeps the names in a loop's body apart from those around it. */
function writeGraph(message: Message, { inputs, outputs }: Subgraph, prefix: string): void {
  const nodes = nodesBehind(Object.values(outputs));
  // Names count from zero in each file, so the same network always gives the same bytes.
  const position = new Map(nodes.map((node, index) => [node, index]));
  const numbered = (node: GraphNode, output: number): string => `${prefix}${position.get(node)}_${output}`;
  // An operator writes straight to its output's name, as an Identity node would cost a copy.
  const renamed = new Map(
    Object.entries(outputs)
      .filter(([, { node }]) => node.operator)
      .map(([key, { node, output }]) => [numbered(node, output), key]),
  );
  const name = (node: GraphNode, output = 0): string =>
    node.inputName ?? renamed.get(numbered(node, output)) ?? numbered(node, output);
  const used = [...nodes.flatMap((node) => node.inputs), ...Object.values(outputs)];

  message.text(2, 'unlit');
  for (const tensor of inputs) message.nested(11, () => writeValueInfo(message, name(tensor.node), tensor));
  for (const [node, shape] of new Map(used.map((tensor) => [tensor.node, tensor.shape]))) {
    const { data } = node;
    if (!data) continue;
    message.nested(5, () => {
      for (const length of shape) message.integer(1, length);
      message.integer(2, data instanceof Float32Array ? ELEMENT.float : ELEMENT.int64);
      message.text(8, name(node)).bytes(9, new Uint8Array(data.buffer));
    });
  }
  for (const node of nodes.filter(({ operator }) => operator)) {
    message.nested(1, () => {
      for (const source of node.inputs) message.text(1, name(source.node, source.output));
      for (let output = 0; output < node.outputCount; output++) message.text(2, name(node, output));
      message.text(4, node.operator);
      for (const [key, value] of Object.entries(node.attributes)) {
        message.nested(5, () => writeAttribute(message, key, value));
      }
    });
  }
  for (const [key, tensor] of Object.entries(outputs)) {
    const source = name(tensor.node, tensor.output);
    if (source !== key) message.nested(1, () => message.text(1, source).text(2, key).text(4, 'Identity'));
    message.nested(12, () => writeValueInfo(message, key, tensor));
  }
}

/** A standard ONNX model that computes `outputs`, and nothing that they do not need. */
export function toOnnx(outputs: Record<string, Tensor>): Uint8Array {
  return new Message()
    .integer(1, IR_VERSION)
    .text(2, 'unlit')
    .nested(7, (graph) => writeGraph(graph, { inputs: inputsBehind(Object.values(outputs)), outputs }, 't'))
    .nested(8, (opset) => opset.text(1, '').integer(2, OPSET))
    .writer.finish();
}
