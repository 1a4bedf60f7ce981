import type { z } from 'zod';
import type { runOptions } from '../options.ts';
import type { Signal } from '../signal.node.ts';
import { evaluate } from './evaluate.node.ts';
import type { SensorMetrics } from './metrics.node.ts';
import type { evaluateOptions, trainOptions } from './options.ts';
import { predict, type SensorScore } from './predict.node.ts';
import { type SensorCard, train } from './train.node.ts';

export const signal: Signal<{
  evaluateOptions: z.input<typeof evaluateOptions>;
  trainOptions: z.input<typeof trainOptions>;
  predictOptions: z.input<typeof runOptions>;
  metrics: SensorMetrics;
  card: SensorCard;
  score: SensorScore;
  totals: object;
}> = { evaluate, train, predict };
