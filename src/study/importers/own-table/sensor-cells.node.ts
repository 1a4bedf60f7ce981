import { AXES, CHANNELS } from '../../../core/records.ts';
import { numbering } from '../../forum.node.ts';
import type { Row } from '../../row.ts';
import { checkedReading } from '../../sensors/batch.ts';
import {
  type Conversion,
  conversionsOf,
  describeMixed,
  factorFor,
  implausibility,
} from '../../sensors/plausibility.ts';
import { SizesByPerson, VECTORS } from '../../sensors/sizes.ts';
import { UNITS, type Units } from '../../units.ts';

/** Measures the readings in made rows, and puts them into the study's units. */
export class SensorCells {
  readonly #units: Units;
  readonly #positions: number[];
  readonly #ids: string[] = [];
  readonly #people = numbering(this.#ids);
  readonly #row = { count: 1, person: new Int32Array(1), channels: CHANNELS.map(() => new Float32Array(1)) };
  #measured = new SizesByPerson();
  #conversions: Conversion[] = [];

  constructor(units: Units, columns: string[]) {
    this.#units = units;
    this.#positions = CHANNELS.map((channel) => columns.indexOf(channel));
  }

  /** From now on rows are converted. For a unit that is `mixed`, all must have been taken once before. */
  settle(): void {
    this.#conversions = conversionsOf(this.#units, this.#measured);
    this.#measured = new SizesByPerson();
  }

  /** Changes `cells`, which are those of `made`. */
  take(made: Row, cells: string[]): void {
    const { person, channels } = this.#row;
    person[0] = this.#people.of(made.text('participant'));
    for (const [axis, channel] of CHANNELS.entries())
      channels[axis][0] = checkedReading(made.numeric(channel));
    this.#measured.add(this.#row);
    for (const conversion of this.#conversions)
      for (const axis of AXES[conversion.sensor]) {
        const value = made.numeric(CHANNELS[axis]) * factorFor(conversion, person[0]);
        if (!Number.isNaN(value)) cells[this.#positions[axis]] = String(Number(value.toPrecision(7)));
      }
  }

  /** What was converted. Throws if the readings cannot be in their units. */
  finish(file: string): string[] {
    const idOf = (person: number): string => this.#ids[person];
    const { error, isStray } = implausibility(this.#units, this.#measured, idOf) ?? {};
    if (error && !isStray) throw error.at({ file });
    const stated = VECTORS.flatMap((sensor) => {
      const { name, factor = 1 } = this.#units[sensor] ?? {};
      if (name === 'as-is')
        return `${sensor} unchecked: the study needs \`table_units: ${sensor}=as-is\` in study.yaml`;
      if (factor === 1) return [];
      return `${sensor} from ${name} to ${Object.keys(UNITS[sensor])[0]}${factor < 0 ? ', with the opposite sign' : ''}`;
    });
    return [...stated, ...this.#conversions.flatMap((own) => describeMixed(own, idOf))];
  }
}
