import { range } from '../../core/numbers.ts';
import { scramble } from '../../core/random.ts';
import { AXES, type Readings, SENSORS } from '../../core/records.ts';
import { CELLS, countBits, STEP_MS, STEPS, STEPS_PER_MINUTE, WINDOW_MS, WINDOWS_PER_PAGE, type Windows } from './windows.ts';

const FEWEST_MINUTES = 3;
/** More windows than fit between 1970 and 2100. */
const KEYS_PER_PERSON = 2 ** 24;
const SENSOR_BIT = SENSORS.flatMap((sensor, bit) => AXES[sensor].map(() => 1 << bit));

const asFloat = new Float32Array(1);
const asBits = new Uint32Array(asFloat.buffer);

/** An arbitrary but fixed order of values. Taking the smaller of a tie would bias the mean. */
function tieRank(value: number): number {
  asFloat[0] = value;
  return scramble(asBits[0]);
}

export interface People {
  /** A person's number in the result, which orders it. */
  renumber(person: number): number;
  /** Their offset from UTC, or undefined to go by the offset that the times were written with. */
  offsetAt(person: number, instant: number): number | undefined;
}

/**
 * Turns readings at any rate into windows of 25 rows: each cell takes the first reading of its
 * 12 seconds. An average would shrink movement by a factor that depends on the phone's rate.
 * The result is the same in whatever order rows arrive, and however often.
 */
export class Resampler {
  readonly #places = new Map<number, number>();
  readonly #pages: Float32Array[] = [];
  /** For each cell, how long before the end of its step the reading came; 0 while it is empty. */
  readonly #leads: Uint16Array[] = [];
  readonly #keys: number[] = [];
  readonly #offsets: number[] = [];
  readonly #triggers: number[] = [];
  readonly #minutes: number[] = [];
  readonly #sensors: number[] = [];

  #open(key: number): number {
    const place = this.#keys.length;
    if (place % WINDOWS_PER_PAGE === 0) {
      this.#pages.push(new Float32Array(WINDOWS_PER_PAGE * CELLS).fill(Number.NaN));
      this.#leads.push(new Uint16Array(WINDOWS_PER_PAGE * CELLS));
    }
    this.#places.set(key, place);
    this.#keys.push(key);
    this.#offsets.push(-(2 ** 30));
    for (const flags of [this.#triggers, this.#minutes, this.#sensors]) flags.push(0);
    return place;
  }

  add({ count, person, time, offset, trigger, channels }: Readings): void {
    let lastKey = -1;
    let place = 0;
    for (let row = 0; row < count; row++) {
      const window = Math.floor(time[row] / WINDOW_MS);
      const key = person[row] * KEYS_PER_PERSON + window;
      if (key !== lastKey) place = this.#places.get(key) ?? this.#open(key);
      lastKey = key;
      const elapsed = (time[row] - window * WINDOW_MS) | 0;
      const step = (elapsed / STEP_MS) | 0;
      const lead = (step + 1) * STEP_MS - elapsed;
      const page = (place / WINDOWS_PER_PAGE) | 0;
      const values = this.#pages[page];
      const leads = this.#leads[page];
      let cell = (place % WINDOWS_PER_PAGE) * CELLS + step;
      let sensors = 0;
      for (let channel = 0; channel < channels.length; channel++, cell += STEPS) {
        const column = channels[channel];
        if (column === undefined || Number.isNaN(column[row])) continue;
        sensors |= SENSOR_BIT[channel];
        if (lead > leads[cell] || (lead === leads[cell] && tieRank(column[row]) > tieRank(values[cell]))) {
          values[cell] = column[row];
          leads[cell] = lead;
        }
      }
      if (sensors === 0) continue;
      this.#sensors[place] |= sensors;
      this.#minutes[place] |= 1 << ((step / STEPS_PER_MINUTE) | 0);
      this.#triggers[place] |= trigger[row];
      if (offset[row] > this.#offsets[place]) this.#offsets[place] = offset[row];
    }
  }

  /** The windows with readings in most of their minutes, and how many others each person had. */
  finish(people: People): { windows: Windows; dropped: Map<number, number> } {
    const keys = this.#keys;
    const personOf = (place: number): number => Math.floor(keys[place] / KEYS_PER_PERSON);
    const endOf = (place: number): number => ((keys[place] % KEYS_PER_PERSON) + 1) * WINDOW_MS;
    const order = Float64Array.from(keys, (key, place) => people.renumber(personOf(place)) * KEYS_PER_PERSON + (key % KEYS_PER_PERSON));
    const dropped = new Map<number, number>();
    const place = range(keys.length)
      .filter((at) => {
        if (countBits(this.#minutes[at]) >= FEWEST_MINUTES) return true;
        const person = people.renumber(personOf(at));
        dropped.set(person, (dropped.get(person) ?? 0) + 1);
        return false;
      })
      .sort((a, b) => order[a] - order[b]);
    const end = Float64Array.from(place).map(endOf);
    const flags = (all: number[]): Uint8Array => new Uint8Array(place.map((at) => all[at]));
    const windows: Windows = {
      count: place.length,
      person: place.map((at) => people.renumber(personOf(at))),
      end,
      localEnd: end.map((instant, i) => instant + (people.offsetAt(personOf(place[i]), instant) ?? this.#offsets[place[i]])),
      triggers: flags(this.#triggers),
      minutes: flags(this.#minutes),
      sensors: flags(this.#sensors),
      place,
      pages: this.#pages,
    };
    return { windows, dropped };
  }
}
