import type { DecimalMark } from '../cells.ts';

export interface RawRow {
  /** Counted from 1, as a spreadsheet shows it. */
  row: number;
  cells: string[];
}

/** One file, whatever its format. */
export interface Source {
  /** Column names as the file spells them. */
  header: string[];
  headerRow?: number;
  decimal: DecimalMark | undefined;
  /** Whether it has a null of its own, so that no word stands for one. */
  hasNulls?: boolean;
  /** The rows below the header as text, in order and in batches. */
  rows(): AsyncIterable<RawRow[]>;
  /** For a large table there are quicker ways in: a file's delimiter, or else DuckDB. */
  delimiter?: string;
  relation?: Relation;
  /** Each column's SQL type, where the file has types. */
  types?: string[];
}

/** SQL for the table, with columns c0, c1, … of the given types. */
export type Relation = (types: string[]) => string;

/** How many of the table's known columns a row names. */
export type HeaderScore = (cells: string[]) => number;

const TITLE_ROWS = 50;

/** The index of the row near the top that looks most like the header. Titles may stand above it. */
export function findHeader(rows: string[][], score: HeaderScore): { index: number; score: number } {
  const scores = rows.slice(0, TITLE_ROWS).map(score);
  const best = Math.max(0, ...scores);
  const index = best > 0 ? scores.indexOf(best) : rows.findIndex((cells) => cells.some(Boolean));
  return { index, score: best };
}
