import { AXES, type Readings } from '../../core/records.ts';

export const VECTORS = ['acc', 'gyro', 'mag'] as const;
export type Vector = (typeof VECTORS)[number];

const VECTOR_AXES = VECTORS.map((sensor) => AXES[sensor]);
const BINS_AN_OCTAVE = 16;
const OCTAVES = 48;
const SMALLEST = 2 ** -24;
/** Of each person's later rows, one in `STRIDE` stands for the rest. A prime, as sensors may take turns. */
const ALL_UP_TO = 2000;
const STRIDE = 61;
const FEWEST_READINGS = 20;

/** How large one person's readings of one sensor are, to within 5%. */
export class Sizes {
  readonly #bins = new Float32Array(OCTAVES * BINS_AN_OCTAVE);
  count = 0;

  add(size: number, weight: number): void {
    const bin = Math.round(Math.log2(size / SMALLEST) * BINS_AN_OCTAVE);
    this.#bins[Math.max(0, Math.min(bin, this.#bins.length - 1))] += weight;
    this.count += weight;
  }

  quantile(share: number): number {
    let bin = 0;
    for (let below = this.#bins[0]; below < share * this.count && bin + 1 < this.#bins.length; )
      below += this.#bins[++bin];
    return SMALLEST * 2 ** (bin / BINS_AN_OCTAVE);
  }
}

/** The sizes of everyone's readings. Only those with all three axes have one. */
export class SizesByPerson {
  readonly #rows: number[] = [];
  readonly #sizes = VECTORS.map(() => new Map<number, Sizes>());

  add({ count, person, channels }: Pick<Readings, 'count' | 'person' | 'channels'>): void {
    const rows = this.#rows;
    for (let row = 0; row < count; ) {
      const who = person[row];
      while (rows.length <= who) rows.push(0);
      let seen = rows[who];
      for (; row < count && person[row] === who; row++) {
        if (++seen <= ALL_UP_TO) this.#measure(who, channels, row, 1);
        else if (seen % STRIDE === 0) this.#measure(who, channels, row, STRIDE);
      }
      rows[who] = seen;
    }
  }

  #measure(person: number, channels: Readings['channels'], row: number, weight: number): void {
    for (let index = 0; index < VECTORS.length; index++) {
      const sizes = this.#sizes[index];
      let square = 0;
      for (const axis of VECTOR_AXES[index]) square += (channels[axis]?.[row] ?? Number.NaN) ** 2;
      // Three zeros are how some apps write a sensor that the phone lacks.
      if (!(square > 0)) continue;
      if (!sizes.has(person)) sizes.set(person, new Sizes());
      sizes.get(person)?.add(Math.sqrt(square), weight);
    }
  }

  /** Those with enough readings to judge by. */
  of(sensor: Vector): [person: number, sizes: Sizes][] {
    return [...this.#sizes[VECTORS.indexOf(sensor)]].filter(([, { count }]) => count >= FEWEST_READINGS);
  }
}
