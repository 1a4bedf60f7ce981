import type { z } from 'zod';
import type { Signal } from '../signal.node.ts';
import { evaluate } from './evaluate.node.ts';
import type { RiskMetrics } from './metrics.node.ts';
import type { evaluateOptions, predictOptions, trainOptions } from './options.ts';
import { predict, type RiskScore } from './predict.node.ts';
import { type RiskCard, train } from './train.node.ts';

export const signal: Signal<{
  evaluateOptions: z.input<typeof evaluateOptions>;
  trainOptions: z.input<typeof trainOptions>;
  predictOptions: z.input<typeof predictOptions>;
  metrics: RiskMetrics;
  card: RiskCard;
  score: RiskScore;
  totals: object;
}> = { evaluate, train, predict };
