import { UnlitError } from '../core/errors.ts';
import { type DecimalMark, isMissing, parseChoice, parseNumber } from './cells.ts';
import { type DateOrder, parseTime, type WrittenTime } from './times.ts';

export interface TableLayout {
  /** From each column's plain name to its position. */
  columns: ReadonlyMap<string, number>;
  decimal: DecimalMark | undefined;
  dateOrder: DateOrder | undefined;
}

/** One row of a table, read by column name. */
export class Row {
  readonly number: number;
  readonly #layout: TableLayout;
  readonly #cells: readonly string[];

  constructor(layout: TableLayout, cells: readonly string[], number: number) {
    this.#layout = layout;
    this.#cells = cells;
    this.number = number;
  }

  /** The trimmed cell; empty if there is no such column. */
  text(column: string): string {
    return this.#cells[this.#layout.columns.get(column) ?? -1]?.trim() ?? '';
  }

  has(column: string): boolean {
    return !isMissing(this.text(column));
  }

  /** Empty where the cell is missing. */
  optional(column: string): string {
    const text = this.text(column);
    return isMissing(text) ? '' : text;
  }

  required(column: string): string {
    const text = this.text(column);
    if (text !== '') return text;
    throw new UnlitError('bad-input', `The ${column} is empty.`, 'Fill it in, or remove the row.');
  }

  /** NaN where the cell is missing. */
  numeric(column: string): number {
    return parseNumber(this.text(column), column, this.#layout.decimal);
  }

  time(column: string): WrittenTime {
    return parseTime(this.required(column), this.#layout.dateOrder);
  }

  choice<T extends string>(column: string, choices: readonly T[]): T {
    return parseChoice(this.required(column), column, choices);
  }

  /** Every column by name, extra ones included. */
  record(): Record<string, string> {
    return Object.fromEntries([...this.#layout.columns.keys()].map((name) => [name, this.text(name)]));
  }
}
