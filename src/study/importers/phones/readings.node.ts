import Papa from 'papaparse';
import { throwIfAborted, UnlitError } from '../../../core/errors.ts';
import { memoised } from '../../../core/memo.ts';
import { columnName } from '../../cells.ts';
import { Row, type TableLayout } from '../../row.ts';
import { checkedReading } from '../../sensors/batch.ts';
import { NEWLINE } from '../../sensors/cell-bytes.ts';
import { type Member, wholeLines } from '../archive/member.node.ts';
import { addTo, type Gathering } from './gathering.node.ts';
import { type NumberLayout, PlainRows, type Sink } from './plain-rows.node.ts';
import { PRECISION } from './sensor-lines.ts';
import { eachRow, instantIn, tryRow } from './tables.node.ts';

/** The columns of a file of readings. */
export interface ReadingsKind {
  name: string;
  time: string;
  /** Milliseconds in one unit of the time. */
  tick: number;
  values: string[];
  /** Whose a row is, where a file may hold several people's. */
  id?: string;
  /** Which of their devices it is from. A file need not have this one. */
  device?: string;
  /** A row's instant from its other cells, for when a spreadsheet has rounded the time. */
  exactTime?(row: Row): number | undefined;
}

/** Given a row's id and device, as far as the kind has them. */
type SinkFor = (keys: string[]) => Sink;

/** Some ten lines. */
const TAIL_BYTES = 1200;

/** Beiwe ends no file with a line break, so a last line may be whole. This one has far fewer decimals than each above it. */
function endsShort(line: string, above: string): boolean {
  const decimalsIn = (text: string): number => /\.(\d*)[^,]*$/.exec(text)?.[1].length ?? 0;
  const others = above.split('\n').slice(1, -1).map(decimalsIn);
  return others.length > 0 && decimalsIn(line) < Math.min(Math.log10(PRECISION), Math.min(...others) - 2);
}

function cellsIn(line: string): string[] {
  // MySQL escapes a quote with a backslash.
  const escapeChar = line.includes('\\"') ? '\\' : '"';
  return (
    new Papa.Parser({ delimiter: ',', newline: '\n', escapeChar }).parse(line.trim(), 0, false).data[0] ?? []
  );
}

/** Thousands of files share one. */
const namesIn = memoised((header) => cellsIn(header).map(columnName), 100);

function takeRow(
  row: Row,
  { time, tick, values, id, device, exactTime }: ReadingsKind,
  sinkFor: SinkFor,
): void {
  const instant = instantIn(row, time, tick, exactTime);
  const numbers = values.map((column) => checkedReading(row.numeric(columnName(column))));
  const absent = values.find((_, index) => Number.isNaN(numbers[index]));
  if (absent) throw unreadableRow(`There is no value for ${absent}.`);
  sinkFor([id ?? [], device ?? []].flat().map((column) => row.text(columnName(column))))(
    Float64Array.of(instant, ...numbers),
  );
}

/** Undefined unless the file opens as a platform writes it: with the header, and then a plain row. */
function plainLayout(
  head: Buffer,
  { time, tick, values, id, device }: ReadingsKind,
): (NumberLayout & TableLayout) | undefined {
  const start = head.indexOf(NEWLINE) + 1;
  const names = namesIn(head.toString('utf8', 0, Math.min(start, 2000)));
  const placeOf = (column: string): number => names.indexOf(columnName(column));
  const keys = [id ?? [], device && placeOf(device) >= 0 ? device : []].flat();
  const layout = {
    width: names.length,
    numbers: [time, ...values].map(placeOf),
    keys: keys.map(placeOf),
    tick,
  };
  if ([...layout.numbers, ...layout.keys].includes(-1) || new Set(names).size < names.length)
    return undefined;
  const trial = new PlainRows(layout, () => () => undefined);
  trial.scan(head.subarray(start, head.indexOf(NEWLINE, start) + 1), () => undefined);
  const columns = new Map(names.map((name, index) => [name, index]));
  return trial.lines === 0 ? undefined : { ...layout, columns, decimal: '.', dateOrder: undefined };
}

function unreadableRow(problem: string): UnlitError {
  return new UnlitError('bad-input', problem, 'Correct it, or remove the row.');
}

/** Takes a plain file's pieces, from its second line on. */
function plainReader(
  layout: NumberLayout & TableLayout,
  member: Member,
  kind: ReadingsKind,
  gathering: Gathering,
  sinkFor: SinkFor,
): (piece: Buffer) => void {
  const scanner = new PlainRows(layout, sinkFor);
  const time = columnName(kind.time);
  let [otherLines, above, isEnded] = [1, '\n', true];
  function takeLine(line: string): void {
    const cells = cellsIn(line);
    const row = new Row(layout, cells, scanner.lines + ++otherLines);
    const lastFilled = cells.findLastIndex((cell) => cell.trim() !== '');
    // Files that were joined end to end repeat their header.
    if (lastFilled < 0 || columnName(row.text(time)) === time) return;
    addTo(gathering.summary.read, kind.name, 1);
    tryRow(row, member, gathering, () => {
      if (!isEnded && cells.length < layout.width && layout.numbers.includes(cells.length - 1))
        throw unreadableRow('The file ends within this row.');
      if (lastFilled >= layout.width) throw unreadableRow('This row has more cells than the header.');
      takeRow(row, kind, sinkFor);
    });
  }
  return (piece) => {
    const tail = piece.toString('latin1', Math.max(0, piece.length - TAIL_BYTES));
    isEnded = tail.endsWith('\n');
    const before = scanner.lines;
    scanner.scan(piece, takeLine);
    addTo(gathering.summary.read, kind.name, scanner.lines - before);
    const endsInNumber = !isEnded && scanner.lines > before && layout.numbers.includes(layout.width - 1);
    if (endsInNumber && endsShort(tail, above))
      gathering.note(
        `${member.path} ends in a number with few decimals, and no line break. The row is kept: check that the file is whole.`,
        'short ending',
      );
    above = (above + tail).slice(-TAIL_BYTES);
  };
}

/** Whether the file was plain enough. If not, nothing of it has been taken. */
async function readQuickly(
  member: Member,
  kind: ReadingsKind,
  gathering: Gathering,
  sinkFor: SinkFor,
): Promise<boolean> {
  let take: ((piece: Buffer) => void) | undefined;
  for await (const piece of wholeLines(member)) {
    throwIfAborted(gathering.hooks.signal);
    if (take) take(piece);
    else {
      const layout = plainLayout(piece, kind);
      if (!layout) break;
      take = plainReader(layout, member, kind, gathering, sinkFor);
      take(piece.subarray(piece.indexOf(NEWLINE) + 1));
    }
  }
  return take !== undefined;
}

/** Gives each row's instant and values to the sink for its keys, which `open` is asked for once. */
export async function readReadings(
  member: Member,
  kind: ReadingsKind,
  gathering: Gathering,
  open: SinkFor,
): Promise<void> {
  const sinks = new Map<string, Sink>();
  const sinkFor: SinkFor = (keys) => {
    const key = keys.join('\n');
    if (!sinks.has(key))
      sinks.set(key, keys[0] === '' ? () => gathering.tell('skipped, as a row with no id') : open(keys));
    return sinks.get(key) as Sink;
  };
  if (await readQuickly(member, kind, gathering, sinkFor)) return;
  const required = [kind.time, kind.values, kind.id ?? []].flat();
  await eachRow(member, { name: kind.name, required }, gathering, (row) => takeRow(row, kind, sinkFor));
}
