export type { Estimate } from '../../trial/effect/fit.ts';
export { type Effect, type EffectOptions, effect } from './effect.node.ts';
