/** Rows that store only their non-zero cells. Row `i` is entries `starts[i]` to `starts[i + 1]`. */
export interface SparseRows {
  count: number;
  columns: number;
  starts: Int32Array;
  indices: Int32Array;
  values: Float64Array;
}

export class RowsBuilder {
  readonly #starts = [0];
  #indices: Int32Array;
  #values: Float64Array;
  #filled = 0;

  /** It makes room for `expected` entries at once, and for more as they come. */
  constructor(expected = 1024) {
    this.#indices = new Int32Array(expected);
    this.#values = new Float64Array(expected);
  }

  #makeRoom(more: number): void {
    if (this.#filled + more <= this.#indices.length) return;
    const [indices, values] = [this.#indices, this.#values];
    this.#indices = new Int32Array(2 * (this.#filled + more));
    this.#values = new Float64Array(this.#indices.length);
    this.#indices.set(indices);
    this.#values.set(values);
  }

  /** A row takes each column at most once, in any order. */
  add(column: number, value: number): void {
    if (value === 0) return;
    this.#makeRoom(1);
    this.#indices[this.#filled] = column;
    this.#values[this.#filled++] = value;
  }

  /** Ends a row with these entries, none of which may be 0. */
  endRowWith(columns: Int32Array, values: Float64Array): void {
    this.#makeRoom(columns.length);
    this.#indices.set(columns, this.#filled);
    this.#values.set(values, this.#filled);
    this.#filled += columns.length;
    this.endRow();
  }

  endRow(): void {
    this.#starts.push(this.#filled);
  }

  finish(columns: number): SparseRows {
    return {
      count: this.#starts.length - 1,
      columns,
      starts: new Int32Array(this.#starts),
      indices: this.#indices.subarray(0, this.#filled),
      values: this.#values.subarray(0, this.#filled),
    };
  }
}

export function fromDense(rows: readonly ArrayLike<number>[], columns: number): SparseRows {
  const builder = new RowsBuilder();
  for (const row of rows) {
    for (let column = 0; column < columns; column++) builder.add(column, row[column]);
    builder.endRow();
  }
  return builder.finish(columns);
}

/** The columns of each block in turn. */
export function sideBySide(blocks: readonly SparseRows[]): SparseRows {
  if (blocks.length === 1) return blocks[0];
  const [{ count }] = blocks;
  const size = blocks.reduce((total, block) => total + block.indices.length, 0);
  const [starts, indices, values] = [new Int32Array(count + 1), new Int32Array(size), new Float64Array(size)];
  let filled = 0;
  for (let row = 0; row < count; row++) {
    let offset = 0;
    for (const block of blocks) {
      const { indices: ownIndices, values: ownValues } = block;
      for (let at = block.starts[row], end = block.starts[row + 1]; at < end; at++) {
        indices[filled] = offset + ownIndices[at];
        values[filled++] = ownValues[at];
      }
      offset += block.columns;
    }
    starts[row + 1] = filled;
  }
  const columns = blocks.reduce((total, block) => total + block.columns, 0);
  return { count, columns, starts, indices, values };
}

export function pickRows(rows: SparseRows, picked: ArrayLike<number>): SparseRows {
  const builder = new RowsBuilder(Math.ceil((rows.indices.length * picked.length) / (rows.count || 1)));
  for (let i = 0; i < picked.length; i++) {
    const [from, to] = [rows.starts[picked[i]], rows.starts[picked[i] + 1]];
    builder.endRowWith(rows.indices.subarray(from, to), rows.values.subarray(from, to));
  }
  return builder.finish(rows.columns);
}

export function valueAt({ starts, indices, values }: SparseRows, row: number, column: number): number {
  for (let at = starts[row]; at < starts[row + 1]; at++) if (indices[at] === column) return values[at];
  return 0;
}

// These two take four entries at a time, as a turn of the loop costs more than its sum.
export function rowDot({ starts, indices, values }: SparseRows, row: number, dense: Float64Array): number {
  const end = starts[row + 1];
  let at = starts[row];
  let total = 0;
  for (; at < end - 3; at += 4)
    total +=
      values[at] * dense[indices[at]] +
      values[at + 1] * dense[indices[at + 1]] +
      values[at + 2] * dense[indices[at + 2]] +
      values[at + 3] * dense[indices[at + 3]];
  for (; at < end; at++) total += values[at] * dense[indices[at]];
  return total;
}

export function addRow(rows: SparseRows, row: number, times: number, into: Float64Array): void {
  const { starts, indices, values } = rows;
  const end = starts[row + 1];
  let at = starts[row];
  for (; at < end - 3; at += 4) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    const d = indices[at + 3];
    into[a] += times * values[at];
    into[b] += times * values[at + 1];
    into[c] += times * values[at + 2];
    into[d] += times * values[at + 3];
  }
  for (; at < end; at++) into[indices[at]] += times * values[at];
}

/** Columns become rows. */
export function transposed({ count, columns, starts, indices, values }: SparseRows): SparseRows {
  const ends = new Int32Array(columns + 1);
  for (let at = 0; at < indices.length; at++) ends[indices[at] + 1]++;
  for (let column = 0; column < columns; column++) ends[column + 1] += ends[column];
  const next = ends.slice();
  const [rowOf, moved] = [new Int32Array(indices.length), new Float64Array(indices.length)];
  for (let row = 0; row < count; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const to = next[indices[at]]++;
      rowOf[to] = row;
      moved[to] = values[at];
    }
  }
  return { count: columns, columns: count, starts: ends, indices: rowOf, values: moved };
}

function sortRun({ indices, values }: SparseRows, from: number, to: number): void {
  // Most of a word's counts are the lowest one, and those need no comparing.
  let lowest = values[from];
  for (let at = from; at < to; at++) if (values[at] < lowest) lowest = values[at];
  const [rows, higher]: number[][] = [[], []];
  let filled = from;
  for (let at = from; at < to; at++) {
    if (values[at] === lowest) indices[filled++] = indices[at];
    else {
      rows.push(indices[at]);
      higher.push(values[at]);
    }
  }
  if (higher.length === 0) return;
  values.fill(lowest, from, filled);
  for (const place of higher.map((_, i) => i).sort((a, b) => higher[a] - higher[b])) {
    indices[filled] = rows[place];
    values[filled++] = higher[place];
  }
}

const sorted = new WeakMap<SparseRows, SparseRows>();

/** The transpose, with each column's entries in rising order of value. Learners share it. */
export function sortedColumns(rows: SparseRows): SparseRows {
  const known = sorted.get(rows);
  if (known) return known;
  const columns = transposed(rows);
  for (let column = 0; column < columns.count; column++) {
    const [from, to] = [columns.starts[column], columns.starts[column + 1]];
    if (to - from > 1) sortRun(columns, from, to);
  }
  sorted.set(rows, columns);
  return columns;
}
