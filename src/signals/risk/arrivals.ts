// A window is scored once: as soon as it has ended and most of its minutes have arrived, from the readings
// that had arrived by then. So whatever comes later changes nothing, here or on the server.
import { type Readings, TRIGGERS } from '../../core/records.ts';
import { MINUTE } from '../../core/time.ts';
import { FEWEST_MINUTES, KEYS_PER_PERSON } from '../sensors/resampler.ts';
import { WINDOW_MS } from '../sensors/windows.ts';

const REPORT = 1 << TRIGGERS.indexOf('report');

/** Readings taken because the person was reporting show the report, and nothing of what will follow. */
function isUsable({ trigger, channels }: Readings, row: number): boolean {
  return !(trigger[row] & REPORT) && channels.some((values) => values && !Number.isNaN(values[row]));
}

/** Takes every reading twice: `note` them all, then `sift` them. */
export class Arrivals {
  /** For each window, when each of its minutes first had a reading. */
  readonly #firsts = new Map<number, number[]>();
  readonly #known = new Map<number, number>();

  note(readings: Readings): void {
    const { count, person, time, received } = readings;
    for (let row = 0; row < count; row++) {
      if (!isUsable(readings, row)) continue;
      const key = person[row] * KEYS_PER_PERSON + Math.floor(time[row] / WINDOW_MS);
      let firsts = this.#firsts.get(key);
      if (!firsts) {
        firsts = new Array<number>(WINDOW_MS / MINUTE).fill(Number.POSITIVE_INFINITY);
        this.#firsts.set(key, firsts);
      }
      const minute = Math.floor((time[row] % WINDOW_MS) / MINUTE);
      firsts[minute] = Math.min(firsts[minute], received?.[row] || time[row]);
    }
  }

  /** Of the window that ends at `end`. If none of its readings was noted, it is known as it ends. */
  knownAt(person: number, end: number): number {
    const key = person * KEYS_PER_PERSON + end / WINDOW_MS - 1;
    let known = this.#known.get(key);
    if (known === undefined) {
      known = Math.max(end, this.#firsts.get(key)?.sort((a, b) => a - b)[FEWEST_MINUTES - 1] ?? end);
      this.#known.set(key, known);
    }
    return known;
  }

  /** Blanks the readings that do not count. */
  sift({ count, person, time, trigger, received, channels }: Readings): void {
    for (let row = 0; row < count; row++) {
      const end = (Math.floor(time[row] / WINDOW_MS) + 1) * WINDOW_MS;
      const isLate = received && received[row] > end && received[row] > this.knownAt(person[row], end);
      if (isLate || trigger[row] & REPORT)
        for (const values of channels) if (values) values[row] = Number.NaN;
    }
  }
}
