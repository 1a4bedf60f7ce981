import { unitFactor } from '../../../core/motion-units.ts';
import { CHANNELS, type Readings, TRIGGERS } from '../../../core/records.ts';
import { zoneNamed } from '../../../core/time.ts';
import { Resampler } from '../../../signals/sensors/resampler.ts';
import { cellsOf, WINDOW_MS } from '../../../signals/sensors/windows.ts';
import type { Burst } from '../device/burst.ts';
import { runOnce } from './engine.ts';
import { type ModelAccess, modelFile, modelFiles, offered } from './files.ts';

/** The app asks after every burst, and the answer changes only with the window. */
let latest: { key: string; risk: number | undefined } | undefined;

/** The burst's readings in the window that starts at `start`, in the study's units. */
function readingsOf({ time, offsets, trigger, source, channels }: Burst, start: number): Readings {
  const rows = [...offsets.keys()].filter(
    (row) => Math.floor((time + offsets[row] - start) / WINDOW_MS) === 0,
  );
  return {
    count: rows.length,
    person: new Int32Array(rows.length),
    time: Float64Array.from(rows, (row) => time + offsets[row]),
    offset: new Int32Array(rows.length),
    trigger: new Uint8Array(rows.length).fill(1 << TRIGGERS.indexOf(trigger)),
    channels: CHANNELS.map((name) => {
      const [values, factor] = [channels[name], unitFactor(source, name)];
      return values && Float32Array.from(rows, (row) => factor * (values[row] ?? Number.NaN));
    }),
  };
}

/**
 * The risk for the five minutes of the clock that have just ended. Undefined where `unlit predict`
 * would give none: most of those minutes have no reading, or the model reads none of these sensors.
 */
export async function motionRisk(access: ModelAccess, bursts: Burst[]): Promise<number | undefined> {
  const { id } = offered(access, 'sensors');
  const start = (Math.floor(Date.now() / WINDOW_MS) - 1) * WINDOW_MS;
  const zone = zoneNamed(access.state.settings.timezone);
  const resampler = new Resampler();
  for (const burst of bursts) resampler.add(readingsOf(burst, start));
  const { windows } = resampler.finish({ renumber: () => 0, offsetAt: (_, instant) => zone(instant) });
  if (windows.count === 0) return undefined;

  const key = [id, windows.localEnd[0], cellsOf(windows, 0)].join();
  if (latest?.key === key) return latest.risk;
  const card = JSON.parse(await (await modelFile(access, id, 'model.json')).text());
  // A model of trees alone needs neither a graph nor the runtime.
  const network = card.sha256['model.onnx'] ? await modelFiles(access, id, ['model.onnx']) : undefined;
  latest = { key, risk: await runOnce('motionRisk', { card, network, windows }) };
  return latest.risk;
}
