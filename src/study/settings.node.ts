import { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { zoneNamed } from '../core/time.ts';
import { STUDY_FORMAT } from './format.ts';
import { DATE_ORDERS } from './times.ts';
import { unitsText } from './units.ts';
import { readYaml } from './yaml.node.ts';

const schema = z.looseObject({
  format: z.int().min(1).default(STUDY_FORMAT),
  simulated: z.boolean().default(false),
  timezone: z.string().optional(),
  dates: z.enum(DATE_ORDERS).optional(),
  table_units: unitsText.optional(),
  quit_window_days: z.int().min(0).optional(),
});

export type StudySettings = z.output<typeof schema>;

export async function readSettings(file: string | undefined): Promise<StudySettings> {
  if (!file) return schema.parse({});
  const fail = (problem: string, remedy = 'Correct it.'): UnlitError =>
    new UnlitError('bad-input', problem, remedy, { file });
  const content = (await readYaml(file, 'Correct it.')) ?? {};
  const { format } = Object(content);
  if (typeof format === 'number' && format > STUDY_FORMAT) {
    throw fail(
      `The study has format ${format}, and this Unlit reads up to ${STUDY_FORMAT}.`,
      'Upgrade Unlit.',
    );
  }
  const { data, error } = schema.safeParse(content);
  if (!data) throw fail(`${error.issues[0].path.join('.') || 'The file'}: ${error.issues[0].message}.`);
  try {
    if (data.timezone) zoneNamed(data.timezone);
  } catch (problem) {
    throw (problem as UnlitError).at({ file });
  }
  return data;
}
