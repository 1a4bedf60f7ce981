import * as ort from 'onnxruntime-web/wasm';
import type { Runtime } from '../../../../neural/runtime.ts';
import { wrapRuntime } from '../../../../neural/wrap-runtime.ts';

export async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

/** One thread, as in the CLI. The live camera uses a second core through a second worker. */
export function runtimeFrom(wasm: Uint8Array): Runtime {
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = wasm;
  return wrapRuntime('wasm', ort);
}
