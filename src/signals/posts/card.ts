import { z } from 'zod';
import { FEATURE_SETS, type SetName } from './features/sets.ts';
import type { SparseMember } from './members.ts';
import { CUES, UNITS } from './text/lexicon.ts';

const linear = z.object({ weights: z.array(z.number()), intercept: z.number() });

const tree = z
  .array(z.union([z.tuple([z.number()]), z.tuple([z.int(), z.number(), z.int()])]))
  .min(1)
  .refine((nodes) =>
    nodes.every((node, place) => node.length === 1 || (node[2] > place && node[2] < nodes.length)),
  );

const classifier = z.discriminatedUnion('kind', [
  linear.extend({ kind: z.literal('linear') }),
  z.object({ kind: z.literal('bayes'), prior: z.number(), columns: z.array(z.number()) }),
  z.object({ kind: z.literal('trees'), trees: z.array(tree).min(1) }),
]);

const feature = z
  .object({ set: z.enum(Object.keys(FEATURE_SETS) as SetName[]), saved: z.unknown() })
  .refine(({ set, saved }) => FEATURE_SETS[set].saved.safeParse(saved).success);

export type Member = SparseMember | { kind: 'encoder'; tokenizer: Record<string, unknown> };

const member: z.ZodType<Member> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('sparse'),
    features: z.array(feature).min(1),
    heads: z.array(classifier).length(2),
  }),
  z.object({ kind: z.literal('encoder'), tokenizer: z.record(z.string(), z.unknown()) }),
]);

/** The part of `model.json` that scoring needs. An encoder's weights are in `model.onnx`. */
export const scorer = z.object({
  model: z.string(),
  retrospective: z.boolean(),
  /** Which of `authors` and `visits` the study had. */
  tables: z.array(z.enum(['authors', 'visits'])),
  /** Of quit against the rest, and of smoking against unclear. */
  calibration: z.array(linear).length(2),
  lexicon: z.record(z.enum([...CUES, ...UNITS]), z.array(z.string())),
  /** The words whose effect an explanation tries first, in that order. */
  telling: z.array(z.string()),
  members: z.array(member).min(1),
});

export type Scorer = z.output<typeof scorer>;
