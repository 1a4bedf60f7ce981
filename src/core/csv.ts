import Papa from 'papaparse';

/** What a spreadsheet would run. Marks before it are escaped too, or `'=` would read back as `=`. */
const FORMULA = /^'*[=+\-@\t\r]/;
/** No spreadsheet runs these. */
const NUMBER_OR_TIME = /^(-?[\d.]+(e[-+]?\d+)?|\d[\dTZ:.+-]*|)$/i;

/** A user's text as one CSV cell, which a spreadsheet will not run as a formula. */
export function csvCell(text: string): string {
  if (/^\w[\w.:-]*$/.test(text)) return text;
  return Papa.unparse([[text]], { escapeFormulae: FORMULA });
}

/** A cell that is text or a number, of a table whose cells lie between `delimiter`s. A number stays one. */
export function tableCell(text: string, delimiter = ','): string {
  if (NUMBER_OR_TIME.test(text)) return text;
  const cell = csvCell(text);
  return cell.includes(delimiter) && !cell.startsWith('"') ? `"${cell}"` : cell;
}

/** The text that a parsed cell stands for. Only a mark that `csvCell` would have added is taken off. */
export function unescapedCell(cell: string): string {
  return cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** Joins lines into pieces of a size that streams write efficiently. */
export function* inPieces(lines: Iterable<string>): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += `${line}\n`;
    if (piece.length > 65_536) {
      yield piece;
      piece = '';
    }
  }
  yield piece;
}
