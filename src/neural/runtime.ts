export type Values = Record<string, Float32Array>;

export interface Session {
  /** An axis of unknown length in an input is worked out from the number of values. */
  run(inputs: Values): Promise<Values>;
  release(): Promise<void>;
}

export interface Runtime {
  readonly name: 'native' | 'wasm';
  open(model: Uint8Array): Promise<Session>;
}
