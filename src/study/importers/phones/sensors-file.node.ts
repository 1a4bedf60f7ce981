import { AXES, CHANNELS, SENSORS, type Sensor } from '../../../core/records.ts';
import type { Study } from '../../study.node.ts';
import { openForRows } from '../destination.node.ts';
import { groupedBy } from '../grouping.ts';
import { DUPLICATE } from '../importer.ts';
import { convertedChunks, type Settled } from './converting.node.ts';
import { ALREADY_THERE, type Gathering } from './gathering.node.ts';
import { distinct, merged, overlapping, without } from './merging.ts';
import { type Rows, STRIDE } from './rows.ts';
import { SensorLines } from './sensor-lines.ts';
import { Series } from './sorter.node.ts';

/** The readings that the study has of these people, by their place in `SENSORS`. */
async function readPresent(
  people: string[],
  { sorter, hooks }: Gathering,
  study?: Study,
): Promise<Map<string, Series[]>> {
  const present = new Map(people.map((name) => [name, SENSORS.map(() => new Series())]));
  if (!study?.files.tables.sensors) return present;
  const { readReadings } = await import('../../sensors/readings.node.ts');
  const accept: Parameters<typeof readReadings>[2] = ({ count, person, time, channels }) => {
    for (const [index, sensor] of SENSORS.entries()) {
      const [x, y, z] = AXES[sensor].map((channel) => channels[channel]);
      for (let row = 0; x && row < count; row++) {
        const series = present.get(study.roster.people[person[row]].id)?.[index];
        const others = (y?.[row] ?? 0) + (z?.[row] ?? 0);
        if (series && !Number.isNaN(x[row] + others))
          sorter.add(series, time[row], x[row], y?.[row] ?? 0, z?.[row] ?? 0);
      }
    }
  };
  await readReadings(await study.table('sensors'), study.roster, accept, { signal: hooks.signal });
  return present;
}

/** One sensor of one person, in order, with each reading once. */
function* newReadings(
  streams: Settled[],
  present: Series,
  gathering: Gathering,
  onRows: (count: number) => void,
): Generator<Rows> {
  const presentAt = overlapping(present.chunks);
  for (const rows of merged(streams.flatMap((stream) => convertedChunks(stream, gathering)))) {
    if (rows.length === 0) continue;
    const { kept, simultaneous } = distinct(rows);
    const fresh = presentAt(kept[0], kept[kept.length - STRIDE]).reduce(
      (left, chunk) => without(left, chunk.load()),
      kept,
    );
    gathering.tell(DUPLICATE, (rows.length - kept.length) / STRIDE);
    gathering.tell(ALREADY_THERE, (kept.length - fresh.length) / STRIDE);
    gathering.tell('kept beside a different reading of the same millisecond', simultaneous);
    onRows(rows.length / STRIDE);
    yield fresh;
  }
}

export async function sensorsFile(
  streams: Settled[],
  nameOf: (id: string) => string,
  gathering: Gathering,
  onProgress: (share: number) => void,
  study?: Study,
): Promise<[string, AsyncIterable<Uint8Array | string>][]> {
  if (streams.length === 0) return [];
  const sensors = SENSORS.filter((sensor) => streams.some((stream) => stream.sensor === sensor));
  const wanted = [
    'participant',
    'time',
    ...sensors.flatMap((sensor) => AXES[sensor].map((channel) => CHANNELS[channel])),
  ];
  const { file, columns, opening } = await openForRows(study, 'sensors', wanted, gathering.options.append);
  const people = groupedBy(streams, ({ id }) => nameOf(id));
  const present = await readPresent([...people.keys()], gathering, study);
  gathering.sorter.finish();
  const total = streams.reduce((sum, { series }) => sum + series.count, 0);
  let done = 0;
  const onRows = (count: number): void => {
    done += count;
    onProgress(done / total);
  };
  const { written } = gathering.summary;
  written[file] = 0;
  async function* content(): AsyncGenerator<Uint8Array | string> {
    yield* opening;
    for (const [name, series] of [...present].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const readings = sensors.map((sensor): [Sensor, Iterable<Rows>] => {
        const own = people.get(name)?.filter((stream) => stream.sensor === sensor) ?? [];
        return [sensor, newReadings(own, series[SENSORS.indexOf(sensor)], gathering, onRows)];
      });
      const lines = new SensorLines(name, readings, columns.slice(2));
      for (let bytes = lines.next(); bytes.length > 0; bytes = lines.next()) yield bytes;
      written[file] += lines.count;
    }
  }
  return [[file, content()]];
}
