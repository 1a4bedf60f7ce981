import { groupRows, type Rows, range, take } from '../../core/numbers.ts';
import { CHANNELS } from '../../core/records.ts';
import { MINUTE } from '../../core/time.ts';

export const WINDOW_MS = 5 * MINUTE;
export const STEPS = 25;
export const STEP_MS = WINDOW_MS / STEPS;
export const STEPS_PER_MINUTE = MINUTE / STEP_MS;
/** A window is channel after channel, each of `STEPS` values. */
export const CELLS = CHANNELS.length * STEPS;
export const WINDOWS_PER_PAGE = 2048;

/** Five-minute windows, by person and then by time. */
export interface Windows {
  count: number;
  person: Int32Array;
  /** The instant at which the window ends. */
  end: Float64Array;
  /** The local time at that instant, as a wall time. */
  localEnd: Float64Array;
  /** The trigger bits of all its readings. */
  triggers: Uint8Array;
  /** One bit for each of its minutes that has a reading. */
  minutes: Uint8Array;
  /** One bit for each of `SENSORS` that has a reading. */
  sensors: Uint8Array;
  /** Where in `pages` it lies. Pages grow without copying and pass to other processes one by one. */
  place: Int32Array;
  pages: Float32Array[];
}

/** One window's cells, with NaN where there was no reading. */
export function cellsOf({ place, pages }: Pick<Windows, 'place' | 'pages'>, index: number): Float32Array {
  const start = (place[index] % WINDOWS_PER_PAGE) * CELLS;
  return pages[Math.floor(place[index] / WINDOWS_PER_PAGE)].subarray(start, start + CELLS);
}

/** The windows a page at a time, each part with no cells but its own, and where its windows stand in the whole. */
export function byPage(windows: Windows): { rows: Rows; part: Windows }[] {
  const pageOf = windows.place.map((place) => place / WINDOWS_PER_PAGE);
  return Array.from(groupRows(range(windows.count), pageOf), ([page, rows]) => ({
    rows,
    part: {
      count: rows.length,
      person: rows.map((row) => windows.person[row]),
      end: take(windows.end, rows),
      localEnd: take(windows.localEnd, rows),
      triggers: new Uint8Array(take(windows.triggers, rows)),
      minutes: new Uint8Array(take(windows.minutes, rows)),
      sensors: new Uint8Array(take(windows.sensors, rows)),
      place: rows.map((row) => windows.place[row] % WINDOWS_PER_PAGE),
      pages: [windows.pages[page]],
    },
  }));
}

export const WINDOWS_PER_DAY = (24 * 60 * MINUTE) / WINDOW_MS;

/** Which five minutes of the local day the window's end falls in. */
export function slotOfDay({ localEnd }: Windows, index: number): number {
  return Math.floor(localEnd[index] / WINDOW_MS) % WINDOWS_PER_DAY;
}

export function countBits(bits: number): number {
  return bits === 0 ? 0 : (bits & 1) + countBits(bits >> 1);
}
