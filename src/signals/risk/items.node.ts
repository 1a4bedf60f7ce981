// A surveys table's columns as answers. Each cell is read by itself, so that no later row changes an earlier one.
import { z } from 'zod';
import { quote } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { isMissing } from '../../study/cells.ts';
import type { Row } from '../../study/row.ts';
import type { StudySettings } from '../../study/settings.node.ts';
import { answerIn, type Cells } from './memory.ts';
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

function cellIn(row: Row, column: string): string | number {
  const text = row.text(column);
  if (isMissing(text) || !/^[-+−]?[\d.,]+(e[-+]?\d+)?$/i.test(text)) return text.normalize();
  try {
    return row.numeric(column);
  } catch {
    // Such as "1,3" for two ticked boxes, in a file with decimal points.
    return text;
  }
}

/** Reads rows' answers, and keeps count of the words among an item's numbers. */
export class AnswerReader {
  readonly #items: { name: string; numbers: number; words: number; firstWord?: number }[];

  /** Copies of it share a layout. An object that gains its keys one by one is several times the size. */
  readonly #blank: Cells;

  constructor(items: readonly string[]) {
    this.#blank = Object.fromEntries(items.map((name) => [name, undefined]));
    this.#items = items.map((name) => ({ name, numbers: 0, words: 0 }));
  }

  cellsIn(row: Row): Cells {
    const cells = { ...this.#blank };
    for (const item of this.#items) {
      const cell = cellIn(row, item.name);
      if (cell === '') continue;
      cells[item.name] = cell;
      if (typeof answerIn(cell) === 'number') item.numbers++;
      else if (!isMissing(String(cell))) {
        item.words++;
        item.firstWord ??= row.number;
      }
    }
    return cells;
  }

  notes(): string[] {
    return this.#items
      .filter(({ numbers, words }) => words > 0 && numbers > words)
      .map(
        ({ name, words, firstWord }) =>
          `Taken as unknown: ${counted(words, 'answer')} to ${quote(name)} that, unlike the rest, cannot be read as a number or as yes or no. The first is in row ${firstWord} of the surveys.`,
      );
  }
}
