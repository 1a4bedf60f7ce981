// An export's tables go through the study's own reader, so they may be saved in any way that it takes.
import { extname, join } from 'node:path';
import { quote, UnlitError } from '../../../core/errors.ts';
import { columnName } from '../../cells.ts';
import { LONGEST_ROW } from '../../formats/text.node.ts';
import type { Row } from '../../row.ts';
import { isTableFile, openTable } from '../../table.node.ts';
import { EARLIEST, LATEST, parseTime } from '../../times.ts';
import { type Member, nameOf, saveAs } from '../archive/member.node.ts';
import { addTo, type Gathering } from './gathering.node.ts';

export interface TableKind {
  /** As the summary calls it. */
  name: string;
  required: string[];
  /** Turns whole lines, a character for each byte, into proper CSV. */
  mend?(lines: string): string;
}

export const NEWLINE = 10;
/** How a spreadsheet saves a long number that it showed in short. */
const ROUNDED = /^\d([.,]\d{1,5})?E\+\d+$/;

/** No row of such a file can be trusted, so the import stops. */
class LostTimes extends UnlitError {}

export function stemOf(member: Member): string {
  return nameOf(member).replace(/\.\w+$/, '');
}

/** The files that may hold rows. The others are counted. */
export function tablesAmong(files: Member[], gathering: Gathering): Member[] {
  return files.filter((member) => {
    const name = nameOf(member);
    if (member.size === 0) gathering.tell('skipped, as an empty file');
    else if (!isTableFile(name)) gathering.pass(extname(name).toLowerCase() || 'no known kind');
    else return true;
    return false;
  });
}

/** The file in pieces that end where a line does, but for the last and any that is too long for a row. */
export async function* wholeLines(member: Member): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of member.bytes()) {
    const start = rest.length > 0 ? piece.indexOf(NEWLINE) + 1 : 0;
    const end = piece.lastIndexOf(NEWLINE) + 1;
    if (start > 0) yield Buffer.concat([rest, piece.subarray(0, start)]);
    if (end > start) yield piece.subarray(start, end);
    rest = end > 0 ? piece.subarray(end) : Buffer.concat([rest, piece]);
    if (rest.length > LONGEST_ROW) {
      yield rest;
      rest = Buffer.alloc(0);
    }
  }
  if (rest.length > 0) yield rest;
}

async function* mended(member: Member, mend: (lines: string) => string): AsyncGenerator<Buffer> {
  for await (const lines of wholeLines(member)) yield Buffer.from(mend(lines.toString('latin1')), 'latin1');
}

/** The instant in a cell that counts `tick` milliseconds. `otherwise` gives it if a spreadsheet rounded it away. */
export function instantIn(
  row: Row,
  column: string,
  tick: number,
  otherwise?: (row: Row) => number | undefined,
): number {
  const text = row.required(columnName(column));
  if (ROUNDED.test(text)) {
    const exact = otherwise?.(row);
    if (exact) return exact;
    const problem = `A spreadsheet has rounded the time to ${quote(text)}, so it is lost.`;
    throw new LostTimes('bad-input', problem, 'Import the files as the platform wrote them.');
  }
  const instant = Math.round(Number(text.replace(',', '.')) * tick);
  if (instant >= EARLIEST && instant < LATEST) return instant;
  const { wall, offset } = parseTime(text);
  if (offset !== undefined) return wall - offset;
  throw new UnlitError(
    'bad-input',
    `The time ${quote(text)} has no offset.`,
    'Import the files as the platform wrote them.',
  );
}

/** A row that cannot be read costs only itself. */
export function tryRow(row: Row, member: Member, gathering: Gathering, visit: (row: Row) => void): void {
  try {
    visit(row);
  } catch (error) {
    if (!(error instanceof UnlitError)) throw error;
    const fault = error.at({ file: member.path, row: row.number });
    if (error instanceof LostTimes) throw fault;
    gathering.skip('skipped, as a row that is incomplete or unreadable', fault);
  }
}

export async function eachRow(
  member: Member,
  { name, required, mend }: TableKind,
  gathering: Gathering,
  visit: (row: Row) => void,
): Promise<void> {
  const ending = extname(nameOf(member)).toLowerCase();
  const copy = join(gathering.scratch, `table${ending}`);
  const file =
    mend && ending === '.csv'
      ? await saveAs(copy, mended(member, mend))
      : member.isPlain
        ? member.path
        : await saveAs(copy, member.bytes());
  const placed = (error: UnlitError): UnlitError => error.at({ file: member.path, row: error.place?.row });
  const spec = { required: required.map(columnName), optional: [] };
  const table = await openTable(file, spec, { signal: gathering.hooks.signal }).catch((error: UnlitError) =>
    gathering.skip('skipped, as a file that is not laid out as its name says', placed(error)),
  );
  const rows = await table
    ?.each((row) => tryRow(row, member, gathering, visit))
    .catch((error: UnlitError) => {
      throw error.code === 'interrupted' ? error : placed(error);
    });
  if (rows === 0) gathering.tell('skipped, as an empty file');
  addTo(gathering.summary.read, name, rows ?? 0);
}
