// An export's tables go through the study's own reader, so they may be saved in any way that it takes.
import { extname, join } from 'node:path';
import { quote, UnlitError } from '../../../core/errors.ts';
import { columnName } from '../../cells.ts';
import type { Row } from '../../row.ts';
import { isTableFile, openTable } from '../../table.node.ts';
import { EARLIEST, isRoundedEpoch, LATEST, parseTime } from '../../times.ts';
import { type Member, nameOf, saveAs, wholeLines } from '../archive/member.node.ts';
import { addTo, type Gathering } from './gathering.node.ts';

export interface TableKind {
  /** As the summary calls it. */
  name: string;
  required: string[];
  /** Turns whole lines, a character for each byte, into proper CSV. */
  mend?(lines: string): string;
}

const GROUPED = /^\d{1,3}([\s,.'’]\d{3}){3,}$/;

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
  const written = row.required(columnName(column));
  const text = GROUPED.test(written) ? written.replace(/\D/g, '') : written;
  if (isRoundedEpoch(text)) {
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

/** The member as a file on disk, which the next call may replace. */
async function fileOf(member: Member, mend: TableKind['mend'], scratch: string): Promise<string> {
  const ending = extname(nameOf(member)).toLowerCase();
  const copy = join(scratch, `table${ending}`);
  if (mend && ending === '.csv') return saveAs(copy, mended(member, mend));
  return member.isPlain ? member.path : saveAs(copy, member.bytes());
}

export async function eachRow(
  member: Member,
  { name, required, mend }: TableKind,
  gathering: Gathering,
  visit: (row: Row) => void,
): Promise<void> {
  const file = await fileOf(member, mend, gathering.scratch);
  const placed = (error: UnlitError): UnlitError => error.at({ file: member.path, row: error.place?.row });
  const spec = { required: required.map(columnName), optional: [] };
  const table = await openTable(file, spec, { signal: gathering.hooks.signal, times: [] }).catch(
    (error: UnlitError) =>
      gathering.skip('skipped, as a file that is not laid out as its name says', placed(error)),
  );
  if (!table) return;
  let rows = 0;
  const onAside = (why: string): void => {
    rows++;
    gathering.tell(why);
  };
  try {
    for await (const count of table.inBatches((row) => tryRow(row, member, gathering, visit), onAside))
      rows += count;
  } catch (error) {
    throw error instanceof UnlitError && error.place ? placed(error) : error;
  }
  if (rows === 0) gathering.tell('skipped, as an empty file');
  addTo(gathering.summary.read, name, rows);
}
