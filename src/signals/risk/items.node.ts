// A surveys table's columns as answers. Each cell is read by itself, so that no later row changes an earlier one.
import { z } from 'zod';
import { isMissing } from '../../study/cells.ts';
import type { Row } from '../../study/row.ts';
import type { StudySettings } from '../../study/settings.node.ts';
import type { Cells } from './memory.ts';
import type { OutcomeSurvey } from './outcome.ts';

/** What says who, when, where or why, and not how they were. */
const BOOKKEEPING =
  /^(|x|index|row|unnamed.*|participant|received|trigger|survey|prompt|after_event|protocol_version|timezone|lat|latitude|lon|lng|longitude|(.*_)?(id|uuid|time|date|timestamp))$/;

const surveys = z.record(
  z.string(),
  z.object({ items: z.array(z.object({ id: z.string(), type: z.string() })) }),
);
const intervention = z.object({
  outcome: z.object({ survey: z.string(), item: z.string(), window_minutes: z.number().default(60) }),
});

export function outcomeIn(settings: StudySettings): OutcomeSurvey | undefined {
  return intervention.safeParse(settings.intervention).data?.outcome;
}

export function itemsAmong(columns: Iterable<string>, settings: StudySettings): string[] {
  const asked = Object.values(surveys.safeParse(settings.surveys).data ?? {}).flatMap(({ items }) => items);
  const types = new Map(asked.map(({ id, type }) => [id, type]));
  return [...columns].filter((name) =>
    types.has(name) ? types.get(name) !== 'text' : !BOOKKEEPING.test(name),
  );
}

export function cellsIn(row: Row, columns: readonly string[]): Cells {
  const cells: Cells = {};
  for (const column of columns) {
    const text = row.text(column);
    if (text === '') continue;
    cells[column] = text;
    if (isMissing(text) || !/^[-+−]?[\d.,]+(e[-+]?\d+)?$/i.test(text)) continue;
    try {
      cells[column] = row.numeric(column);
    } catch {
      // Such as "1,3" for two ticked boxes, in a file with decimal points. It stays a category.
    }
  }
  return cells;
}
