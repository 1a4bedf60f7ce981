import { constant, type Shape, sizeOf, type Tensor } from './graph.ts';

export interface StoredTensor {
  shape: Shape;
  values: Float32Array;
}

export type TensorStore = (name: string) => StoredTensor;

/** Reads tensors by name from a safetensors file. `prefix` is that of a model inside a classifier. */
export function openSafetensors(bytes: Uint8Array, prefix: string): TensorStore {
  const length = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(8, 8 + length)));
  return (name) => {
    const entry = header[name] ?? header[`${prefix}.${name}`];
    if (entry?.dtype !== 'F32') throw new Error(`there is no 32-bit tensor ${name}`);
    const [start, end] = entry.data_offsets.map((offset: number) => 8 + length + offset);
    if (!(start >= 8 + length)) throw new Error(`${name} lies outside the file’s data`);
    // A copy, as the file does not align its tensors.
    const data = new Uint8Array(bytes.subarray(start, end));
    if (data.length !== 4 * sizeOf(entry.shape)) throw new Error(`${name} is cut short`);
    return { shape: entry.shape, values: new Float32Array(data.buffer) };
  };
}

export function frozen({ values, shape }: StoredTensor): Tensor {
  return constant(values, shape);
}
