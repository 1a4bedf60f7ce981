import { z } from 'zod';
import { CIRCUMSTANCES } from './circumstances.ts';
import { STREAMS } from './cues.ts';

/** A term adds `weight` times its distance from `centre` to the log-odds, and nothing where it is unknown. */
const weighed = { centre: z.number(), weight: z.number() };
/** A value beyond those seen in training counts as the nearest of them. */
const bounded = { range: z.tuple([z.number(), z.number()]), ...weighed };
const numeric = { item: z.string(), ...bounded };

const term = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('answer'), ...numeric }),
  /** How far an answer is from the person's own usual one. */
  z.object({ kind: z.literal('departure'), ...numeric }),
  z.object({ kind: z.literal('category'), item: z.string(), category: z.string(), ...weighed }),
  z.object({ kind: z.literal('circumstance'), name: z.enum(CIRCUMSTANCES), ...weighed }),
  /** In log-odds. */
  z.object({ kind: z.literal('stream'), name: z.enum(STREAMS), ...bounded }),
]);

/** The part of a model.json that scores. */
export const scorer = z.object({
  /** In milliseconds. */
  horizon: z.number().positive(),
  intercept: z.number(),
  terms: z.array(term),
});

export type Term = z.output<typeof term>;
export type Scorer = z.output<typeof scorer>;
