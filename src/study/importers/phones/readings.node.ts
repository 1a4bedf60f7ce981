import Papa from 'papaparse';
import { throwIfAborted, UnlitError } from '../../../core/errors.ts';
import { memoised } from '../../../core/memo.ts';
import { columnName } from '../../cells.ts';
import { Row, type TableLayout } from '../../row.ts';
import { checkedReading } from '../../sensors/batch.ts';
import type { Member } from '../archive/member.node.ts';
import { addTo, type Gathering } from './gathering.node.ts';
import { type NumberLayout, NumberScanner, type Sink } from './number-scanner.ts';
import { eachRow, instantIn, NEWLINE, tryRow, wholeLines } from './tables.node.ts';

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

const ENDED = Buffer.of(NEWLINE);
const LONG_NUMBER = /\.\d{6}[^,]*$/;

function cellsIn(line: string): string[] {
  return new Papa.Parser({ delimiter: ',', newline: '\n' }).parse(line.trim(), 0, false).data[0] ?? [];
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
  if (absent)
    throw new UnlitError('bad-input', `There is no value for ${absent}.`, 'Fill it in, or remove the row.');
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
  const trial = new NumberScanner(layout, () => () => undefined);
  trial.scan(head.subarray(0, head.indexOf(NEWLINE, start) + 1), start);
  const columns = new Map(names.map((name, index) => [name, index]));
  return trial.lines === 0 ? undefined : { ...layout, columns, decimal: '.', dateOrder: undefined };
}

/** Whether the file was plain enough. If not, nothing of it has been taken. */
async function readQuickly(
  member: Member,
  kind: ReadingsKind,
  gathering: Gathering,
  sinkFor: SinkFor,
): Promise<boolean> {
  let layout: ReturnType<typeof plainLayout>;
  let scanner: NumberScanner | undefined;
  let [otherLines, otherRows, endsLong] = [1, 0, false];
  for await (const piece of wholeLines(member)) {
    throwIfAborted(gathering.hooks.signal);
    let at = layout ? 0 : piece.indexOf(NEWLINE) + 1;
    layout ??= plainLayout(piece, kind);
    if (!layout) return false;
    scanner ??= new NumberScanner(layout, sinkFor);
    const isEnded = piece.at(-1) === NEWLINE;
    const isLong = LONG_NUMBER.test(piece.toString('latin1', Math.max(0, piece.length - 30)));
    // Beiwe ends no file with a line break, so a missing one proves nothing by itself.
    const isCut = !isEnded && endsLong && !isLong && layout.numbers.includes(layout.width - 1);
    endsLong = isLong;
    if (isCut) {
      otherRows++;
      const place = { file: member.path, row: scanner.lines + ++otherLines };
      const fault = new UnlitError(
        'bad-input',
        'The file ends within this row.',
        'Check that it is whole.',
        place,
      );
      gathering.skip('skipped, as a last line that is cut short', fault);
      continue;
    }
    const bytes = isEnded ? piece : Buffer.concat([piece, ENDED]);
    for (at = scanner.scan(bytes, at); at < bytes.length; ) {
      const end = bytes.indexOf(NEWLINE, at) + 1;
      const cells = cellsIn(bytes.toString('utf8', at, end));
      const row = new Row(layout, cells, scanner.lines + ++otherLines);
      // Files that were joined end to end repeat their header.
      const isHeader = columnName(row.text(columnName(kind.time))) === columnName(kind.time);
      if (!isHeader && cells.some((cell) => cell.trim() !== '')) {
        const isWide = cells.slice(layout.width).some((cell) => cell.trim() !== '');
        otherRows++;
        tryRow(row, member, gathering, () => {
          if (isWide)
            throw new UnlitError('bad-input', 'This row has more cells than the header.', 'Correct it.');
          takeRow(row, kind, sinkFor);
        });
      }
      at = scanner.scan(bytes, end);
    }
  }
  addTo(gathering.summary.read, kind.name, (scanner?.lines ?? 0) + otherRows);
  return scanner !== undefined;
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
