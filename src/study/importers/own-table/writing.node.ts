// The lines of the study's table, from any number of files, with a tally of what became of their rows.
import { tableCell } from '../../../core/csv.ts';
import { UnlitError } from '../../../core/errors.ts';
import { CHANNELS } from '../../../core/records.ts';
import { Row } from '../../row.ts';
import { SeenRows } from '../../seen-rows.ts';
import { knownColumns, TABLES } from '../../tables.ts';
import { DUPLICATE } from '../importer.ts';
import { cellMakers, rowCheck, type Target } from './cells.node.ts';
import type { Mapping } from './mapping.node.ts';
import type { Input } from './origins.node.ts';
import type { SensorCells } from './sensor-cells.node.ts';
import type { TimesSeen } from './time-cells.node.ts';

/** A row that lacks one of these, where its table needs it, says nothing. */
const ESSENTIAL = ['participant', 'time', 'event', 'timezone', 'id', 'author'];
const NEED_TIMES_OF_DAY = ['sensors', 'events', 'photos'];

export class Writer {
  readonly people = new Set<string>();
  remarks: Record<string, number> = {};
  rowsRead = 0;
  rowsWritten = 0;
  /** What its times turned out to be like. */
  times: TimesSeen = { zoneless: false, timeOfDay: false };
  readonly #target: Target;
  readonly #columns: string[];
  readonly #seen = new SeenRows();

  constructor(target: Target, columns: string[]) {
    this.#target = target;
    this.#columns = columns;
  }

  readonly #count = (remark: string | undefined): void => {
    this.rowsRead++;
    if (remark) this.remarks[remark] = (this.remarks[remark] ?? 0) + 1;
    else this.rowsWritten++;
  };

  /** Takes the rows without writing or counting them. They still make later ones duplicates. */
  async passOver(...what: Parameters<Writer['lines']>): Promise<void> {
    for await (const _ of this.lines(...what));
    this.people.clear();
    this.times = { zoneless: false, timeOfDay: false };
    [this.remarks, this.rowsRead, this.rowsWritten] = [{}, 0, 0];
  }

  refuseIfUseless(file: string): void {
    if (this.rowsWritten === 0 && !this.remarks[DUPLICATE]) {
      const why = Object.entries(this.remarks).map(([what, count]) => ` ${count} ${what}.`);
      throw new UnlitError(
        'bad-input',
        `There is no row to import.${why.join('')}`,
        'Check the file and --columns.',
        { file },
      );
    }
    if (NEED_TIMES_OF_DAY.includes(this.#target.name) && !this.times.timeOfDay)
      throw new UnlitError(
        'bad-input',
        'The rows have dates but no times of day.',
        'Join the two columns with --columns time=<date>+<time of day>.',
        { file },
      );
  }

  async *lines(input: Input, mapping: Mapping, sensors?: SensorCells): AsyncGenerator<string> {
    const { name } = this.#target;
    const layout = {
      columns: new Map(this.#columns.map((column, at) => [column, at])),
      decimal: '.',
      dateOrder: undefined,
    } as const;
    const [makers, check] = [
      cellMakers(this.#columns, input, mapping, this.#target, this.times),
      rowCheck(name),
    ];
    const essential = TABLES[name].required.filter((column) => ESSENTIAL.includes(column));
    const who = knownColumns(name).includes('author') ? 'author' : 'participant';
    let piece = '';
    /** Adds the row's line to the piece, or else says why not. */
    const add = (row: Row): string | undefined => {
      const cells = makers.map((make) => make(row));
      const made = new Row(layout, cells, row.number);
      const lacking = essential.find((column) => made.text(column) === '');
      if (lacking) return `skipped, with no ${lacking}`;
      if (name === 'sensors' && !CHANNELS.some((channel) => made.text(channel)))
        return 'skipped, with no reading';
      check(made);
      sensors?.take(made, cells);
      const line = cells.map((cell) => tableCell(cell)).join();
      this.#seen.addText(line);
      if (!this.#seen.isNew()) return DUPLICATE;
      if (made.text(who)) this.people.add(made.text(who));
      piece += `${line}\n`;
      return undefined;
    };
    for await (const _ of input.table.inBatches((row) => this.#count(add(row)), this.#count)) {
      yield piece;
      piece = '';
    }
  }
}
