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

/** Copies rows to `shift` places further on, and tells whether all had a value. Five at a time is twice as fast. */
function copyWhole(
  column: Float32Array,
  from: number,
  until: number,
  into: Float32Array,
  shift: number,
): boolean {
  let sum = 0;
  let row = from;
  for (; row + 5 <= until; row += 5) {
    const at = (shift + row) | 0;
    const a = column[row];
    const b = column[row + 1];
    const c = column[row + 2];
    const d = column[row + 3];
    const e = column[row + 4];
    into[at] = a;
    into[at + 1] = b;
    into[at + 2] = c;
    into[at + 3] = d;
    into[at + 4] = e;
    sum += a + b + (c + d + e);
  }
  for (; row < until; row++) {
    into[shift + row] = column[row];
    sum += column[row];
  }
  return !Number.isNaN(sum);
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
  /** The same for each step, until a window needs more: most are filled at once, from one row a step. */
  readonly #stepLeads: Uint16Array[] = [];
  readonly #hasLeads: boolean[] = [];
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
      this.#stepLeads.push(new Uint16Array(WINDOWS_PER_PAGE * STEPS));
    }
    this.#places.set(key, place);
    this.#keys.push(key);
    this.#offsets.push(-(2 ** 30));
    this.#triggers.push(0);
    this.#filledSteps.push(0);
    this.#sensors.push(0);
    this.#hasLeads.push(false);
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
    let isRowAStep = this.#filledSteps[place] === 0;
    const shift = Math.floor((time[from] - start) / STEP_MS) - from;
    let highestOffset = this.#offsets[place];
    for (let row = from; row < until; row++) {
      const elapsed = (time[row] - start) | 0;
      const step = (elapsed / STEP_MS) | 0;
      steps[row] = step;
      rowLeads[row] = (step + 1) * STEP_MS - elapsed;
      if (step !== shift + row) isRowAStep = false;
      triggers |= trigger[row];
      if (offset[row] > highestOffset) highestOffset = offset[row];
    }
    this.#triggers[place] |= triggers;
    this.#offsets[place] = highestOffset;
    if (isRowAStep && !this.#hasLeads[place]) this.#copy(place, channels, from, until);
    else this.#merge(place, channels, from, until);
  }

  /** For an empty window, and rows of consecutive steps. */
  #copy(place: number, channels: Readings['channels'], from: number, until: number): void {
    const page = Math.floor(place / WINDOWS_PER_PAGE);
    const slot = place % WINDOWS_PER_PAGE;
    const values = this.#pages[page];
    const stepLeads = this.#stepLeads[page];
    const rowLeads = this.#rowLeads;
    const shift = this.#steps[from] - from;
    for (let row = from; row < until; row++) stepLeads[slot * STEPS + shift + row] = rowLeads[row];
    let filledSteps = 0;
    let sensors = 0;
    for (let channel = 0; channel < channels.length; channel++) {
      const column = channels[channel];
      if (column === undefined) continue;
      const first = slot * CELLS + channel * STEPS + shift;
      let filled = ((1 << (until - from)) - 1) << (shift + from);
      if (!copyWhole(column, from, until, values, first))
        for (let row = from; row < until; row++) if (Number.isNaN(column[row])) filled ^= 1 << (shift + row);
      filledSteps |= filled;
      if (filled !== 0) sensors |= SENSOR_BIT[channel];
    }
    this.#filledSteps[place] = filledSteps;
    this.#sensors[place] = sensors;
  }

  /** The leads of the window's page, with its own among them. */
  #leadsOf(place: number): Uint16Array {
    const [page, slot] = [Math.floor(place / WINDOWS_PER_PAGE), place % WINDOWS_PER_PAGE];
    this.#leads[page] ??= new Uint16Array(WINDOWS_PER_PAGE * CELLS);
    const [leads, values, stepLeads] = [this.#leads[page], this.#pages[page], this.#stepLeads[page]];
    if (this.#hasLeads[place]) return leads;
    this.#hasLeads[place] = true;
    if (this.#filledSteps[place] === 0) return leads.fill(0, slot * CELLS, (slot + 1) * CELLS);
    for (let cell = slot * CELLS; cell < (slot + 1) * CELLS; cell++)
      leads[cell] = Number.isNaN(values[cell]) ? 0 : stepLeads[slot * STEPS + (cell % STEPS)];
    return leads;
  }

  #merge(place: number, channels: Readings['channels'], from: number, until: number): void {
    const steps = this.#steps;
    const rowLeads = this.#rowLeads;
    const values = this.#pages[Math.floor(place / WINDOWS_PER_PAGE)];
    const leads = this.#leadsOf(place);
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
