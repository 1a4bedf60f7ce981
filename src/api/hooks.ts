import type { RunHooks } from '../core/progress.ts';

/** Separates what steers a call from the options that decide its result. */
export function splitHooks<Options extends RunHooks>(
  options: Options,
): [RunHooks, Omit<Options, keyof RunHooks>] {
  const { signal, onProgress, onNote, ...rest } = options;
  return [{ signal, onProgress, onNote }, rest];
}
