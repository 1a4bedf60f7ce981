import { range } from '../../core/numbers.ts';
import { scramble } from '../../core/random.ts';
import { AXES, type Readings, SENSORS } from '../../core/records.ts';
import {
  CELLS,
  countBits,
  STEP_MS,
  STEPS,
  STEPS_PER_MINUTE,
  WINDOW_MS,
  WINDOWS_PER_PAGE,
  type Windows,
} from './windows.ts';

export const FEWEST_MINUTES = 3;
/** More windows than fit between 1970 and 2100. */
export const KEYS_PER_PERSON = 2 ** 24;
const SENSOR_BIT = SENSORS.flatMap((sensor, bit) => AXES[sensor].map(() => 1 << bit));

const asFloat = new Float32Array(1);
const asBits = new Uint32Array(asFloat.buffer);

/** An arbitrary but fixed order of values. Taking the smaller of a tie would bias the mean. */
function tieRank(value: number): number {
  asFloat[0] = value;
  return scramble(asBits[0]);
}

function minutesOf(steps: number): number {
  let minutes = 0;
  for (let minute = 0; minute < STEPS / STEPS_PER_MINUTE; minute++) {
    if ((steps >> (minute * STEPS_PER_MINUTE)) & ((1 << STEPS_PER_MINUTE) - 1)) minutes |= 1 << minute;
  }
  return minutes;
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
  /** One bit for each of the 25 steps. */
  readonly #filledSteps: number[] = [];
  readonly #sensors: number[] = [];
  /** Each row's step and lead, for the batch in hand. */
  #steps = new Uint8Array(0);
  #rowLeads = new Uint16Array(0);

  #open(key: number): number {
    const place = this.#keys.length;
    if (place % WINDOWS_PER_PAGE === 0) {
      this.#pages.push(new Float32Array(WINDOWS_PER_PAGE * CELLS).fill(Number.NaN));
      this.#leads.push(new Uint16Array(WINDOWS_PER_PAGE * CELLS).fill(0));
    }
    this.#places.set(key, place);
    this.#keys.push(key);
    this.#offsets.push(-(2 ** 30));
    for (const flags of [this.#triggers, this.#filledSteps, this.#sensors]) flags.push(0);
    return place;
  }

  add(readings: Readings): void {
    const { count, person, time } = readings;
    for (let from = 0, until = 1; from < count; from = until++) {
      const window = Math.floor(time[from] / WINDOW_MS);
      const start = window * WINDOW_MS;
      while (
        until < count &&
        person[until] === person[from] &&
        time[until] >= start &&
        time[until] < start + WINDOW_MS
      )
        until++;
      const key = person[from] * KEYS_PER_PERSON + window;
      this.#addToWindow(this.#places.get(key) ?? this.#open(key), start, readings, from, until);
    }
  }

  #addToWindow(
    place: number,
    start: number,
    { time, offset, trigger, channels }: Readings,
    from: number,
    until: number,
  ): void {
    if (this.#steps.length < until)
      [this.#steps, this.#rowLeads] = [new Uint8Array(time.length), new Uint16Array(time.length)];
    const steps = this.#steps;
    const rowLeads = this.#rowLeads;
    let triggers = 0;
    let highestOffset = this.#offsets[place];
    for (let row = from; row < until; row++) {
      const elapsed = (time[row] - start) | 0;
      steps[row] = elapsed / STEP_MS;
      rowLeads[row] = (steps[row] + 1) * STEP_MS - elapsed;
      triggers |= trigger[row];
      if (offset[row] > highestOffset) highestOffset = offset[row];
    }
    this.#triggers[place] |= triggers;
    this.#offsets[place] = highestOffset;

    const values = this.#pages[Math.floor(place / WINDOWS_PER_PAGE)];
    const leads = this.#leads[Math.floor(place / WINDOWS_PER_PAGE)];
    for (let channel = 0; channel < channels.length; channel++) {
      const column = channels[channel];
      if (column === undefined) continue;
      const first = (place % WINDOWS_PER_PAGE) * CELLS + channel * STEPS;
      let filled = 0;
      for (let row = from; row < until; row++) {
        const value = column[row];
        if (Number.isNaN(value)) continue;
        const step = steps[row];
        const cell = first + step;
        const lead = rowLeads[row];
        filled |= 1 << step;
        if (lead > leads[cell] || (lead === leads[cell] && tieRank(value) > tieRank(values[cell]))) {
          values[cell] = value;
          leads[cell] = lead;
        }
      }
      this.#filledSteps[place] |= filled;
      if (filled !== 0) this.#sensors[place] |= SENSOR_BIT[channel];
    }
  }

  /** The windows with readings in most of their minutes, and how many others each person had. */
  finish(people: People): { windows: Windows; dropped: Map<number, number> } {
    const keys = this.#keys;
    const minutes = this.#filledSteps.map(minutesOf);
    const personOf = (place: number): number => Math.floor(keys[place] / KEYS_PER_PERSON);
    const endOf = (place: number): number => ((keys[place] % KEYS_PER_PERSON) + 1) * WINDOW_MS;
    const order = new Float64Array(keys).map(
      (key, place) => people.renumber(personOf(place)) * KEYS_PER_PERSON + (key % KEYS_PER_PERSON),
    );
    const dropped = new Map<number, number>();
    const place = range(keys.length)
      .filter((at) => {
        if (countBits(minutes[at]) >= FEWEST_MINUTES) return true;
        const person = people.renumber(personOf(at));
        dropped.set(person, (dropped.get(person) ?? 0) + 1);
        return false;
      })
      .sort((a, b) => order[a] - order[b]);
    const end = new Float64Array(place).map(endOf);
    const flags = (all: number[]): Uint8Array => new Uint8Array(place.map((at) => all[at]));
    const windows: Windows = {
      count: place.length,
      person: place.map((at) => people.renumber(personOf(at))),
      end,
      localEnd: end.map(
        (instant, i) => instant + (people.offsetAt(personOf(place[i]), instant) ?? this.#offsets[place[i]]),
      ),
      triggers: flags(this.#triggers),
      minutes: flags(minutes),
      sensors: flags(this.#sensors),
      place,
      pages: this.#pages,
    };
    return { windows, dropped };
  }
}
