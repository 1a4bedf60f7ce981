import type { z } from 'zod';
import { UnlitError } from './errors.ts';

/** The command-line spelling of a library option. */
export function flagFor(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const parsed = schema.safeParse(options, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const problem =
    issue.code === 'unrecognized_keys'
      ? `${flagFor(issue.keys[0])} does not apply here.`
      : `${flagFor(String(issue.path[0]))} cannot be ${JSON.stringify(issue.input)}.`;
  const remedy = issue.code === 'unrecognized_keys' ? 'Leave it out.' : `${issue.message}.`;
  throw new UnlitError('usage', problem, remedy);
}
