import type { RunHooks } from '../../core/progress.ts';
import { AXES, CHANNELS, type Readings } from '../../core/records.ts';
import { SeenRows } from '../seen-rows.ts';
import type { Study } from '../study.node.ts';
import { repeatsRemark, type Table } from '../table.node.ts';
import {
  type Conversion,
  conversionsOf,
  describeMixed,
  factorFor,
  hasMixed,
  implausibility,
} from './plausibility.ts';
import { readReadings } from './readings.node.ts';
import { SizesByPerson } from './sizes.ts';

/** Looking for repeats among more would take longer than reading them. Windows never depend on it. */
const MOST_COMPARED = 250_000;

function convert({ count, person, channels }: Readings, conversion: Conversion): void {
  for (const values of AXES[conversion.sensor].flatMap((axis) => channels[axis] ?? []))
    for (let row = 0; row < count; row++) values[row] *= factorFor(conversion, person[row]);
}

function compare({ person, time, channels }: Readings, count: number, seen: SeenRows): void {
  const bits = channels.flatMap((values) =>
    values ? new Int32Array(values.buffer, values.byteOffset, count) : [],
  );
  for (let row = 0; row < count; row++) {
    seen.addWord(person[row]);
    seen.addWord(time[row] | 0);
    seen.addWord((time[row] / 2 ** 32) | 0);
    for (const values of bits) seen.addWord(values[row]);
    seen.isNew();
  }
}

/** Excel shows a date and time to the minute, and saves to CSV what it shows. */
function hasLostSeconds({ sample, columns }: Table): boolean {
  const [participant, time, ...channels] = ['participant', 'time', ...CHANNELS].map(
    (name) => columns.get(name) ?? -1,
  );
  const values = new Map<string, string>();
  const isSecondValue = (cells: string[], channel: number): boolean => {
    const key = `${cells[participant]} ${cells[time]} ${channel}`;
    if (!values.has(key)) values.set(key, cells[channel]);
    return values.get(key) !== cells[channel];
  };
  return sample
    .filter((cells) => / \d\d?:\d\d( [AP]M)?$/i.test(cells[time] ?? ''))
    .some((cells) =>
      channels.some((channel) => /\d/.test(cells[channel] ?? '') && isSecondValue(cells, channel)),
    );
}

/** Streams the study's readings to `accept` as `readReadings` does, in the study's units, and then judges those. */
export async function readSensors(
  study: Study,
  accept: (batch: Readings) => void,
  { signal, onNote, withArrivals }: RunHooks & { withArrivals?: boolean },
): Promise<void> {
  const { roster, units } = study;
  const table = await study.table('sensors');
  const idOf = (person: number): string => roster.people[person].id;
  if (hasLostSeconds(table))
    onNote?.(
      `${table.name} has several readings a minute but no seconds, as when a spreadsheet saves it, so only one of each minute is used. Go back to the original file.`,
    );
  let [measured, seen, rows] = [new SizesByPerson(), new SeenRows(), 0];
  const onRestart = (): void => {
    [measured, seen, rows] = [new SizesByPerson(), new SeenRows(), 0];
  };
  if (hasMixed(units))
    await readReadings(table, roster, (batch) => measured.add(batch), { signal, onRestart });
  const conversions = conversionsOf(units, measured);
  onRestart();
  const take = (batch: Readings): void => {
    measured.add(batch);
    if (study.countsOnce && rows < MOST_COMPARED)
      compare(batch, Math.min(batch.count, MOST_COMPARED - rows), seen);
    rows += batch.count;
    for (const conversion of conversions) convert(batch, conversion);
    accept(batch);
  };
  const tally = await readReadings(table, roster, take, { signal, withArrivals, onRestart });
  study.tallies.sensors = { ...tally, rows: tally.rows - seen.repeats };
  if (seen.repeats > 0) study.remark(repeatsRemark(table, seen.repeats));
  for (const note of conversions.flatMap((own) => describeMixed(own, idOf))) study.remark(note);
  const { error, isStray } = implausibility(units, measured, idOf) ?? {};
  // The server converts at the door, so in its exports this is one odd phone and no reason to stop.
  if (error && !isStray && !study.settings.exported) throw error.at({ file: table.file });
  if (error) onNote?.(`${table.name}: ${error.problem} These readings are used as they are.`);
}
