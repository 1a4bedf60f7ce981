/** Rows are added this many at a time, so that they stay in the processor's cache. */
export const BLOCK = 128;
const TILE = 3;

/** Sums each column of `left` times each column of `right`, over rows that the caller writes a block at a time. */
export class CrossProducts {
  /** Of a row in all three tables. It may be more than was asked for. */
  readonly width: number;
  readonly left: Float64Array;
  readonly right: Float64Array;
  /** A row for each column of `left`. */
  readonly sums: Float64Array;
  readonly #lowerOnly: boolean;

  constructor(columns: number, { lowerOnly = false } = {}) {
    this.width = TILE * Math.ceil(columns / TILE);
    this.left = new Float64Array(BLOCK * this.width);
    this.right = new Float64Array(BLOCK * this.width);
    this.sums = new Float64Array(this.width * this.width);
    this.#lowerOnly = lowerOnly;
  }

  /** Adds the first `rows` of the block. */
  add(rows: number): void {
    const { width } = this;
    for (let j = 0; j < width; j += TILE)
      for (let k = 0; k < (this.#lowerOnly ? j + 1 : width); k += TILE) this.#addTile(j, k, rows * width);
  }

  /** Nine sums at once take a third of the reading, which is most of the cost. */
  #addTile(j: number, k: number, end: number): void {
    const { width, left, right, sums } = this;
    let ax = 0;
    let ay = 0;
    let az = 0;
    let bx = 0;
    let by = 0;
    let bz = 0;
    let cx = 0;
    let cy = 0;
    let cz = 0;
    for (let at = 0; at < end; at += width) {
      const a = left[at + j];
      const b = left[at + j + 1];
      const c = left[at + j + 2];
      const x = right[at + k];
      const y = right[at + k + 1];
      const z = right[at + k + 2];
      ax += a * x;
      ay += a * y;
      az += a * z;
      bx += b * x;
      by += b * y;
      bz += b * z;
      cx += c * x;
      cy += c * y;
      cz += c * z;
    }
    addThree(sums, j * width + k, ax, ay, az);
    addThree(sums, (j + 1) * width + k, bx, by, bz);
    addThree(sums, (j + 2) * width + k, cx, cy, cz);
  }
}

function addThree(sums: Float64Array, at: number, x: number, y: number, z: number): void {
  sums[at] += x;
  sums[at + 1] += y;
  sums[at + 2] += z;
}
