import { expect, test } from 'vitest';
import { startNode } from '../../e2e/support/cli.ts';

/** Loads the runtime in a fresh process, with `onLoad` standing between it and the native library. */
async function loadWith(onLoad, env) {
  const code = `const dlopen = process.dlopen;
    process.dlopen = (...args) => { ${onLoad}; return dlopen(...args); };
    console.log((await import('./dist/neural/runtime.node.js')).loadRuntime().name);`;
  return (await startNode(['--input-type=module', '-e', code], env).done).stdout.trim();
}

test('telemetry is off before the native library loads, outside CI too', async () => {
  const guard = `if (process.env.ORT_DISABLE_TELEMETRY !== '1' || process.env.CI) throw new Error()`;
  expect(await loadWith(guard, { CI: undefined, ORT_DISABLE_TELEMETRY: '0' })).toBe('native');
});

test('any failure to load the native library falls back to Wasm', async () => {
  expect(await loadWith('throw new Error("wrong architecture")')).toBe('wasm');
});
