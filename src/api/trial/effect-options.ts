import { z } from 'zod';
import { columnName } from '../../study/cells.ts';
import { readOptions } from '../../study/options.ts';
import { USUAL_NUMERATOR } from '../../trial/effect/analysis.ts';
import { METHODS } from '../../trial/effect/equations.ts';
import { CORRECTIONS } from '../../trial/effect/fit.ts';

export const chance = z.number().gt(0, 'It must be above 0').lt(1, 'It must be below 1');
const column = z.string().trim().min(1, 'Name a column').transform(columnName);
const columns = z.array(column).max(60);

export const effectOptions = readOptions.extend({
  participant: column.default('participant'),
  /** What tells a person's decision points apart. By default `due` or else `time`, if there is one. */
  time: columns.optional(),
  /** A column, or 1 if every point was available. */
  available: z.union([z.literal(1), column], 'Name a column, or give 1').default('available'),
  /** A column, or the one probability of every point. */
  probability: z
    .union([chance, column], 'Name a column, or give a number between 0 and 1')
    .default('probability'),
  treated: column.default('treated'),
  outcome: column.default('outcome'),
  /** Columns of the decisions or the participants table. By default those of `intervention.analysis`. */
  moderators: columns.optional(),
  controls: columns.optional(),
  /** By default emee where every outcome is 0 or 1, and otherwise wcls. */
  method: z.enum(METHODS).optional(),
  numerator: chance.default(USUAL_NUMERATOR),
  /** `auto` corrects wcls up to 50 people, and emee always. */
  correction: z.enum(CORRECTIONS).default('auto'),
  /** Where to write report.html and effect.json. */
  out: z.string().min(1).optional(),
});

export type EffectSettings = z.output<typeof effectOptions>;
