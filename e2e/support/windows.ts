import { CHANNELS } from '../../src/core/records.ts';
import { Resampler } from '../../src/signals/sensors/resampler.ts';

/** Resamples batches of rows such as `{ time, acc_x }`. */
export function resample(...batches) {
  const resampler = new Resampler();
  for (const rows of batches) {
    resampler.add({
      count: rows.length,
      person: Int32Array.from(rows, (row) => row.person ?? 0),
      time: Float64Array.from(rows, (row) => row.time),
      offset: Int32Array.from(rows, (row) => row.offset ?? 0),
      trigger: Uint8Array.from(rows, (row) => row.trigger ?? 0),
      channels: CHANNELS.map((name) => Float32Array.from(rows, (row) => row[name] ?? Number.NaN)),
    });
  }
  return resampler.finish({ renumber: (person) => person, offsetAt: () => undefined });
}
