import { csvCell, inPieces } from '../core/csv.ts';

/** A prediction as CSV, in pieces. Numbers keep six significant digits. */
export function toCsv({
  columns,
  rows,
}: {
  columns: readonly string[];
  rows: readonly object[];
}): Iterable<string> {
  const cell = (value: unknown): string | number =>
    typeof value === 'number' ? Number(value.toPrecision(6)) : csvCell(String(value ?? ''));
  function* lines(): Generator<string> {
    yield columns.join();
    for (const row of rows) yield columns.map((column) => cell(row[column as keyof typeof row])).join();
  }
  return inPieces(lines());
}
