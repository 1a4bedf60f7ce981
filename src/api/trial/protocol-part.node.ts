import type { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import type { Study } from '../../study/study.node.ts';

/** Checks the keys of study.yaml that an analysis reads. A researcher's own file need have no others. */
export function protocolPart<Schema extends z.ZodType>(
  { settings, files }: Study,
  schema: Schema,
): z.output<Schema> {
  const parsed = schema.safeParse(settings);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new UnlitError('bad-input', `${path.join('.')}: ${message}.`, 'Correct it.', {
    file: String(files.settings),
  });
}
