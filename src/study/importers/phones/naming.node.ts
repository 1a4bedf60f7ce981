import { quote, UnlitError } from '../../../core/errors.ts';
import { allOf, counted } from '../../../core/text.ts';
import { openTable } from '../../table.node.ts';
import { foundAt } from '../faults.node.ts';
import type { Gathering } from './gathering.node.ts';

const MOST_LISTED = 5;

export function someOf(ids: string[]): string {
  const rest = ids.length - MOST_LISTED;
  return allOf([...ids.slice(0, MOST_LISTED).map(quote), ...(rest > 0 ? [counted(rest, 'other')] : [])]);
}

/** From the export's ids to the study's. Several may be one person, as after a change of phone. */
export async function readIds(file: string): Promise<Map<string, string>> {
  await foundAt(file);
  const names = new Map<string, string>();
  await (await openTable(file, { required: ['id', 'participant'], optional: [] })).each((row) => {
    const [id, name] = [row.required('id'), row.required('participant')];
    if ((names.get(id) ?? name) !== name)
      throw new UnlitError(
        'bad-input',
        `The id ${quote(id)} is given to two people.`,
        'Keep one row for each id.',
      );
    names.set(id, name);
  });
  return names;
}

/** What the study calls each of the export's ids. */
export function namerFor(
  gathering: Gathering,
  names: Map<string, string> | undefined,
): (id: string) => string {
  const { streams, surveys, events, options } = gathering;
  const ids = [...new Set([streams, surveys, events].flat().map(({ id }) => id))].sort();
  const { participant } = options;
  if (participant !== undefined && ids.length > 1)
    throw new UnlitError(
      'usage',
      `--participant names one person, and the export has ${someOf(ids)}.`,
      'Leave it out, or pass --ids a table with the columns id and participant.',
    );
  const unnamed = ids.filter((id) => participant === undefined && !names?.has(id));
  if (unnamed.includes(''))
    throw new UnlitError('usage', 'Nothing says whose readings these are.', 'Pass --participant.');
  if (unnamed.length > 0 && names)
    gathering.note(`${options.ids} lacks ${someOf(unnamed)}, so that is their name.`);
  else if (unnamed.length > 0)
    gathering.converted(
      `participant: ${someOf(unnamed)}, from the export; ${ids.length > 1 ? '--ids gives others' : '--participant gives another name'}`,
    );
  return (id) => (id === ids[0] && participant) || names?.get(id) || id;
}
