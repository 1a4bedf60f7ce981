import type * as Ort from 'onnxruntime-web';
import type { Runtime } from './runtime.ts';

/** Wraps either build of ONNX Runtime; they share one interface. */
export function wrapRuntime(name: Runtime['name'], ort: typeof Ort): Runtime {
  const tensorFor = (meta: Ort.InferenceSession.ValueMetadata, data: Float32Array): Ort.Tensor => {
    const shape = meta.isTensor ? meta.shape : [];
    const known = shape.filter((n) => typeof n === 'number').reduce((a, b) => a * b, 1);
    const lengths = shape.map((n) => (typeof n === 'number' ? n : data.length / known));
    return new ort.Tensor('float32', data, lengths);
  };
  return {
    name,
    async open(model) {
      // One thread each: whole fits run side by side, and sums keep one order on any machine.
      const session = await ort.InferenceSession.create(model, {
        intraOpNumThreads: 1,
        interOpNumThreads: 1,
        graphOptimizationLevel: 'all',
        logSeverityLevel: 3,
      });
      return {
        async run(inputs) {
          const feeds = session.inputMetadata.map((meta) => [meta.name, tensorFor(meta, inputs[meta.name])]);
          const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
          return Object.fromEntries(outputs.map(([key, { data }]) => [key, data as Float32Array]));
        },
        release: () => session.release(),
      };
    },
  };
}
