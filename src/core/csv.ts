import Papa from 'papaparse';

/** A user's text as one CSV cell, which a spreadsheet will not run as a formula. */
export function csvCell(text: string): string {
  if (/^\w[\w.:-]*$/.test(text)) return text;
  return Papa.unparse([[text]], { escapeFormulae: /^[=+\-@\t\r]/ });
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
