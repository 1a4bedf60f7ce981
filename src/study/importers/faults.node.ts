import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { messageOf, UnlitError } from '../../core/errors.ts';

export function unreadable(file: string, error: unknown): UnlitError {
  if (error instanceof UnlitError) return error;
  const problem = `The file cannot be read (${messageOf(error)}).`;
  return new UnlitError('bad-input', problem, 'Check that the export is whole.', { file });
}

export async function foundAt(source: string): Promise<Stats> {
  return stat(source).catch(() => {
    throw new UnlitError('bad-input', 'There is no such file or folder.', 'Give the export to import.', {
      file: source,
    });
  });
}
