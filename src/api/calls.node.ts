// Loading the whole library would take longer than most calls do, so each brings only its own code.
import { onDemand } from '../core/on-demand.ts';

export const check = onDemand(async () => (await import('./check.node.ts')).check);
export const importStudy = onDemand(async () => (await import('./import.node.ts')).importStudy);
export const simulate = onDemand(async () => (await import('./simulate.node.ts')).simulate);
export const evaluate = onDemand(async () => (await import('./signals.node.ts')).evaluate);
export const train = onDemand(async () => (await import('./signals.node.ts')).train);
export const predict = onDemand(async () => (await import('./signals.node.ts')).predict);
export const personalise = onDemand(async () => (await import('./photos.node.ts')).personalise);
export const photoFeatures = onDemand(async () => (await import('./photos.node.ts')).photoFeatures);
export const timelines = onDemand(async () => (await import('./posts.node.ts')).timelines);
export const recommend = onDemand(async () => (await import('./posts.node.ts')).recommend);
export const replay = onDemand(async () => (await import('./replay/index.node.ts')).replay);
export const effect = onDemand(async () => (await import('./trial/effect.node.ts')).effect);
export const abstinence = onDemand(async () => (await import('./trial/abstinence.node.ts')).abstinence);
export const power = onDemand(async () => (await import('./trial/power.node.ts')).power);
