import type { z } from 'zod';
import type { Signal } from '../signal.node.ts';
import { evaluate } from './evaluate.node.ts';
import type { PostMetrics } from './metrics.node.ts';
import type { evaluateOptions, predictOptions, trainOptions } from './options.ts';
import { type Abstainers, type PostScore, predict } from './predict.node.ts';
import { type PostCard, train } from './train.node.ts';

export const signal: Signal<{
  evaluateOptions: z.input<typeof evaluateOptions>;
  trainOptions: z.input<typeof trainOptions>;
  predictOptions: z.input<typeof predictOptions>;
  metrics: PostMetrics;
  card: PostCard;
  score: PostScore;
  totals: Abstainers;
}> = { evaluate, train, predict };
