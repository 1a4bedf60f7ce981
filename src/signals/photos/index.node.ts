import type { z } from 'zod';
import type { Signal } from '../signal.node.ts';
import { evaluate } from './evaluate.node.ts';
import type { PhotoMetrics } from './metrics.node.ts';
import type { evaluateOptions, predictOptions, trainOptions } from './options.ts';
import { type PhotoScore, predict } from './predict.node.ts';
import { type PhotoCard, train } from './train.node.ts';

export const signal: Signal<{
  evaluateOptions: z.input<typeof evaluateOptions>;
  trainOptions: z.input<typeof trainOptions>;
  predictOptions: z.input<typeof predictOptions>;
  metrics: PhotoMetrics;
  card: PhotoCard;
  score: PhotoScore;
  totals: object;
}> = { evaluate, train, predict };
