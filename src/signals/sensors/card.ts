import { z } from 'zod';
import { SENSORS } from '../../core/records.ts';
import type { Tree } from '../../learners/tree.ts';
import { ARCHITECTURES } from './networks.ts';
import { INPUTS, SERIES } from './series.ts';
import { WINDOWS_PER_DAY } from './windows.ts';

const tree: z.ZodType<Tree> = z.lazy(() =>
  z.union([
    z.number(),
    z.object({
      column: z.int().min(0),
      threshold: z.number().nullable(),
      missingLeft: z.boolean(),
      left: tree,
      right: tree,
    }),
  ]),
);

const member = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('trees'), inputs: z.array(z.enum(INPUTS)), trees: z.array(tree) }),
  z.object({ kind: z.literal('clock'), logOdds: z.array(z.number()).length(WINDOWS_PER_DAY) }),
  z.object({
    kind: z.literal('network'),
    architecture: z.enum(ARCHITECTURES),
    shape: z.object({
      filters: z.int(),
      kernel: z.int(),
      pool: z.int(),
      units: z.int(),
      dense: z.array(z.int()),
      l2: z.number(),
    }),
    epochs: z.int(),
    encoding: z.object({
      columns: z.array(
        z.object({
          series: z.enum(SERIES),
          unit: z.number().optional(),
          mean: z.number(),
          deviation: z.number(),
        }),
      ),
      flags: z.array(z.enum(SENSORS)),
      time: z.enum(['circle', 'line', 'none']),
    }),
  }),
]);

/** The part of `model.json` that scoring needs. A network's weights are in `model.onnx`. */
export const scorer = z
  .object({
    inputs: z.array(z.enum(INPUTS)),
    threshold: z.number(),
    calibration: z.object({ weights: z.array(z.number()), intercept: z.number() }),
    members: z.array(member).min(1),
  })
  .refine(({ calibration, members }) => calibration.weights.length === members.length, {
    path: ['calibration'],
    error: 'needs one weight for each member',
  });

export type Scorer = z.output<typeof scorer>;
