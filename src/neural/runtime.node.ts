import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { UnlitError } from '../core/errors.ts';
import { onDemand } from '../core/on-demand.ts';
import type { Runtime } from './runtime.ts';
import { wrapRuntime } from './wrap-runtime.ts';

const require = createRequire(import.meta.url);

let loaded: Runtime | undefined;

function loadNative(): Runtime | undefined {
  if (process.env.UNLIT_RUNTIME === 'wasm') return undefined;
  try {
    return wrapRuntime('native', require('onnxruntime-node'));
  } catch {
    // It is optional, and has no build for some machines.
    return undefined;
  }
}

const WASM: Runtime = {
  name: 'wasm',
  open: onDemand(async () => {
    const ort = await import('onnxruntime-web');
    ort.env.wasm.numThreads = 1;
    return wrapRuntime('wasm', ort).open;
  }),
};

/** The only place that loads ONNX Runtime, so that its telemetry is always off first. */
export function loadRuntime(): Runtime {
  if (!isMainThread) {
    throw new UnlitError(
      'failed',
      'ONNX Runtime cannot have its telemetry turned off from a worker thread.',
      'Load it on the main thread or in a child process.',
    );
  }
  process.env.ORT_DISABLE_TELEMETRY = '1';
  loaded ??= loadNative() ?? WASM;
  return loaded;
}
