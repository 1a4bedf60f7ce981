import type { Item } from '../../trial/items.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { COMMON_COLUMNS, type ColumnType, flag, listed, type Meaning, TABLE_MEANINGS } from './meanings.ts';

/** A column has one for each survey that asks it, and for each wording that it has had. */
export interface Entry extends Meaning {
  column: string;
  survey?: string;
  protocol_versions?: string;
}

function itemColumns(item: Item): [column: string, Meaning][] {
  const { id, question: meaning } = item;
  switch (item.type) {
    case 'yes_no':
      return [[id, flag(meaning)]];
    case 'scale':
      return [[id, { type: 'integer', meaning, values: `1 (${item.low}) to 5 (${item.high})` }]];
    case 'number':
      return [[id, { type: 'number', meaning, values: `From ${item.min} to ${item.max}` }]];
    case 'choice': {
      const values = listed(Object.fromEntries(item.options.map((own) => [own.id, own.label])));
      return [[id, { type: 'text', meaning, values }]];
    }
    case 'choices':
      return item.options.map((own) => [`${id}_${own.id}`, flag(`${meaning} Chose: ${own.label}`)]);
    case 'text':
      return [[id, { type: 'text', meaning }]];
  }
}

function questionsIn(table: string, protocols: Protocol[]): Entry[] {
  const versions = new Map<string, number[]>();
  for (const [index, { baseline, surveys }] of protocols.entries()) {
    const asked = { participants: { baseline: { items: baseline } }, surveys }[table] ?? {};
    for (const [survey, { items }] of Object.entries(asked))
      for (const [column, meaning] of items.flatMap(itemColumns)) {
        const key = JSON.stringify({ column, survey, ...meaning });
        versions.set(key, [...(versions.get(key) ?? []), index + 1]);
      }
  }
  return [...versions].map(([key, numbers]) => ({
    ...JSON.parse(key),
    protocol_versions: numbers.join(' '),
  }));
}

export function entriesOf(table: string, columns: string[], protocols: Protocol[]): Entry[] {
  const questions = questionsIn(table, protocols);
  const fixed = { ...COMMON_COLUMNS, ...TABLE_MEANINGS[table][1] };
  return columns.flatMap((column) => {
    const asked = questions.filter((own) => own.column === column);
    return asked.length > 0 ? asked : [{ column, ...fixed[column] }];
  });
}

/** One that holds every answer, where two questions of different kinds share a column. */
export function typeOf(column: string, entries: Entry[]): ColumnType {
  const types = new Set(entries.filter((own) => own.column === column).map(({ type }) => type));
  if (types.size === 1) return [...types][0];
  return types.has('text') ? 'text' : 'number';
}
