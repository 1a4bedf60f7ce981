import { z } from 'zod';
import { PHOTO_LABELS } from '../../core/records.ts';

const colours = z.array(z.number()).length(3);

/** The part of `model.json` that scoring needs. The weights are in `model.onnx` and `head.onnx`. */
export const scorer = z.object({
  /** `hash` identifies the features that `head.onnx` takes. */
  backbone: z.object({
    architecture: z.string(),
    hash: z.string(),
    scale: z.object({ mean: colours, deviation: colours }),
  }),
  context: z.array(z.object({ name: z.string(), mean: z.number(), scale: z.number() })),
  /** In the order of the graphs' `output`. */
  outputs: z
    .array(
      z.object({
        name: z.enum(PHOTO_LABELS),
        slope: z.number(),
        intercept: z.number(),
        threshold: z.number(),
        personalVariance: z.number().min(0),
        heldOutAuc: z.number().nullable(),
        personal: z.object({ weights: z.array(z.number()), intercept: z.number() }).optional(),
      }),
    )
    .min(1),
});

export type Scorer = z.output<typeof scorer>;
