import type { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { flagFor, parseOptions } from '../../core/options.ts';
import * as photos from '../../signals/photos/options.ts';
import * as posts from '../../signals/posts/options.ts';
import * as risk from '../../signals/risk/options.ts';
import * as sensors from '../../signals/sensors/options.ts';
import type { VersionedKind } from '../../store/schema/training.ts';

export type Options = Record<string, unknown>;

const SCHEMAS: Record<VersionedKind, Record<'evaluateOptions' | 'trainOptions', z.ZodObject>> = {
  risk,
  sensors,
  photos,
  posts,
};

/** The register takes only a report that is of the model itself, shows how it does live, and shows nobody. */
const REFUSED = ['showPhotos', 'label', 'degree'];

/** Any other has the same people on both sides, and so says nothing of a new one. */
const BY_PERSON = /^(people|leave-one-out|authors?)$/i;

export function mixesPeople(split: unknown): boolean {
  return split !== undefined && !BY_PERSON.test(String(split));
}

/** Refuses bad options before any data is copied. */
export function checkTraining(kind: VersionedKind, options: Options): void {
  parseOptions(SCHEMAS[kind].evaluateOptions, options);
  const refused = options.protocol === 'paper' ? 'protocol' : REFUSED.find((name) => options[name]);
  if (refused) throw new UnlitError('usage', `${flagFor(refused)} does not apply here.`, 'Leave it out.');
  if (mixesPeople(options.split))
    throw new UnlitError('usage', `--split ${options.split} does not test on new people.`, 'Leave it out.');
}

/** Those of an evaluation's options that `train` takes too. */
export function forFitting(kind: VersionedKind, options: Options): Options {
  return Object.fromEntries(
    Object.entries(options).filter(([name]) => name in SCHEMAS[kind].trainOptions.shape),
  );
}
