import { quote, UnlitError } from '../core/errors.ts';
import { anyOf } from '../core/text.ts';
import type { Signal } from './signal.node.ts';

/** Loaded on demand, so that a command pays only for the signal it uses. */
const SIGNALS = {
  photos: () => import('./photos/index.node.ts'),
  posts: () => import('./posts/index.node.ts'),
  risk: () => import('./risk/index.node.ts'),
  sensors: () => import('./sensors/index.node.ts'),
};

export type SignalName = keyof typeof SIGNALS;
export type TypesOf<Name extends SignalName> = {
  [Each in SignalName]: Awaited<ReturnType<(typeof SIGNALS)[Each]>>['signal'] extends Signal<infer Types>
    ? Types
    : never;
}[Name];

export const SIGNAL_NAMES = Object.keys(SIGNALS) as SignalName[];

export async function loadSignal<Name extends SignalName>(name: Name): Promise<Signal<TypesOf<Name>>> {
  if (!SIGNAL_NAMES.includes(name))
    throw new UnlitError('usage', `${quote(name)} is not a signal.`, `Use ${anyOf(SIGNAL_NAMES)}.`);
  return (await SIGNALS[name]()).signal as unknown as Signal<TypesOf<Name>>;
}
