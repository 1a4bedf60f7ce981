export type { Estimate } from '../../trial/effect/fit.ts';
export { type Abstinence, type AbstinenceOptions, abstinence } from './abstinence.node.ts';
export { type Effect, type EffectOptions, effect } from './effect.node.ts';
export { type Power, type PowerOptions, power } from './power.node.ts';
