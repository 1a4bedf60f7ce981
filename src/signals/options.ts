import { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { flagFor } from '../core/options.ts';
import { readOptions } from '../study/options.ts';

export const runOptions = readOptions.extend({
  /** How many processes to use. It never changes a result. */
  jobs: z.int().min(1).max(256).optional(),
});

/** The options of `train` that mean the same for every signal. */
export const fitOptions = runOptions.extend({
  protocol: z.enum(['honest', 'paper']).default('honest'),
  /** Exactly this many, with no early stop. */
  epochs: z.int().min(1).max(10_000).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .default(1),
});

export const folds = z.int().min(1).max(10_000).optional();

/** One of `names` or several, in any letter case and without repeats. */
export function oneOrMore<const Name extends string>(
  names: readonly [Name, ...Name[]],
  error = `Choose from ${names.join(', ')}`,
) {
  const name = z.enum(names, { error });
  const asList = (value: Name | readonly Name[]): string[] => [
    ...new Set([value].flat().map((item) => String(item).toLowerCase())),
  ];
  return z.preprocess(asList, z.array(name).min(1));
}

export function onlyModel<Name>(names: readonly Name[]): Name {
  if (names.length === 1) return names[0];
  throw new UnlitError('usage', 'A model folder holds one model.', 'Name only one in --model.');
}

/** The flags that repeat a run: those given, and the seed. */
export function flagsFor(options: Record<string, unknown>, seed: number): string {
  return Object.entries<unknown>({ ...options, jobs: undefined, seed })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) =>
      typeof value === 'boolean' ? flagFor(value ? name : `no-${name}`) : `${flagFor(name)} ${value}`,
    )
    .join(' ');
}
