import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { throwIfAborted, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { type Share, shareOf } from '../../trial/abstinence/proportions.ts';
import { mostIcc, simulatedTrial } from '../../trial/power/scenario.ts';
import { FEWEST_PEOPLE, fewestPeople, MOST_PEOPLE } from '../../trial/power/search.ts';
import { splitHooks } from '../hooks.ts';
import { chance } from './effect-options.ts';

const powerOptions = z.strictObject({
  outcome: z.enum(['binary', 'continuous']).default('binary'),
  /** A relative risk (0.8), or for a continuous outcome a difference in standard deviations (0.1). */
  effect: z.number().min(-100).max(100).optional(),
  /** Of a binary outcome without a prompt (0.1). */
  rate: chance.optional(),
  effectSpread: z.number().min(0).max(100).default(0.1),
  icc: z.number().min(0).lt(1).default(0.1),
  days: z.int().min(1).max(3650).default(28),
  perDay: z.number().positive().max(48).default(3),
  probability: chance.default(0.5),
  answered: z.number().positive().max(1).default(0.7),
  /** Sizes whose power to find. Without them, the size that reaches `power` is sought. */
  people: z.array(z.int().min(FEWEST_PEOPLE).max(MOST_PEOPLE)).min(1).max(20).optional(),
  power: z.number().min(0.5).max(0.99).default(0.8),
  trials: z.int().min(100).max(100_000).default(1000),
  seed: z.int().default(1),
});

export type PowerOptions = z.input<typeof powerOptions> & RunHooks;

export interface Power {
  /** The fewest who reach the power asked for; null where sizes were given. */
  people: number | null;
  /** The power of each size simulated. Its interval is the simulation's own error. */
  sizes: (Share & { people: number })[];
  settings: z.output<typeof powerOptions> & { effect: number };
}

const TRIALS_BETWEEN_PAUSES = 20;

function settingsFrom(options: unknown): Power['settings'] {
  const refuse = (problem: string, remedy: string): never => {
    throw new UnlitError('usage', problem, remedy);
  };
  const given = parseOptions(powerOptions, options);
  const isBinary = given.outcome === 'binary';
  const { effect = isBinary ? 0.8 : 0.1, rate = isBinary ? 0.1 : undefined } = given;
  const settings = { ...given, effect, rate };
  if (!given.people && effect === Number(isBinary))
    refuse(`--effect ${effect} is no effect, which no size can detect.`, 'Give another, or give --people.');
  if (rate === undefined) return settings;
  if (!isBinary) refuse('--rate does not apply to a continuous outcome.', 'Leave it out.');
  if (effect <= given.effectSpread)
    refuse(
      `A relative risk of ${effect}, give or take ${given.effectSpread}, is not above 0.`,
      'Raise --effect, or lower --effect-spread.',
    );
  if (given.icc >= mostIcc(settings, rate))
    refuse(
      'Some people’s chance of the outcome would be above 1.',
      'Lower --rate, --effect, --effect-spread or --icc.',
    );
  return settings;
}

/** How many people a micro-randomised trial needs, by simulating trials and analysing each as `effect` does. */
export async function power(options: PowerOptions = {}): Promise<Power> {
  const [hooks, given] = splitHooks(options);
  const settings = settingsFrom(given);
  const sizes: Power['sizes'] = [];
  const powerWith = async (people: number): Promise<number> => {
    let clear = 0;
    for (let trial = 0; trial < settings.trials; trial++) {
      if (simulatedTrial(settings, people, trial)?.isClear) clear++;
      if (trial % TRIALS_BETWEEN_PAUSES > 0) continue;
      await setImmediate();
      throwIfAborted(hooks.signal);
      hooks.onProgress?.(trial / settings.trials);
    }
    sizes.push({ people, ...shareOf(clear, settings.trials) });
    return clear / settings.trials;
  };
  for (const size of new Set(settings.people)) await powerWith(size);
  const people = settings.people ? null : await fewestPeople(settings, settings.power, powerWith);
  return { people, sizes: sizes.sort((a, b) => a.people - b.people), settings };
}
