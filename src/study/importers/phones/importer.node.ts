import { UnlitError } from '../../../core/errors.ts';
import { parseOptions } from '../../../core/options.ts';
import { withScratch, writeFolder } from '../../../core/output.node.ts';
import { Progress } from '../../../core/progress.ts';
import { whole } from '../../../core/text.ts';
import { zoneNamed } from '../../../core/time.ts';
import { eachFolder, isZip } from '../archive/walk.node.ts';
import { inTheWay, studyAt } from '../destination.node.ts';
import { foundAt } from '../faults.node.ts';
import type { Importer, RecordsSummary } from '../importer.ts';
import { aware } from './aware.node.ts';
import { beiwe } from './beiwe.node.ts';
import { settleAll } from './converting.node.ts';
import { Gathering, type Platform } from './gathering.node.ts';
import { namerFor, readIds } from './naming.node.ts';
import { type PhoneOptions, phoneOptions } from './options.ts';
import { radar } from './radar.node.ts';
import { type SmallTable, smallTables } from './records.node.ts';
import { sensorLogger } from './sensor-logger.node.ts';
import { sensorsFile } from './sensors-file.node.ts';
import { smallFile } from './small-file.node.ts';

const PLATFORMS = { beiwe, radar, aware, 'sensor-logger': sensorLogger };

type PlatformName = keyof typeof PLATFORMS;

function nothingFound(
  source: string,
  isOneFile: boolean,
  { title, layout }: Platform,
  { fault, summary }: Gathering,
): UnlitError {
  const why = Object.entries(summary.remarks)
    .slice(0, 5)
    .map(([what, count]) => `${whole(count)} ${what}`);
  const problem = `No reading of ${title} was found${why.length > 0 ? ` (${why.join('; ')})` : ''}.`;
  const remedy = isOneFile
    ? `${layout} If this file’s name does not say what it holds, pass --sensor.`
    : layout;
  return fault ?? new UnlitError('bad-input', problem, remedy, { file: source });
}

function checkOptions(
  { participant, ids, sensor, phone, timezone }: PhoneOptions,
  name: PlatformName,
  isOneFile: boolean,
): void {
  if (timezone !== undefined) zoneNamed(timezone);
  if (participant && ids)
    throw new UnlitError('usage', '--participant and --ids both name people.', 'Leave one out.');
  if (sensor && !isOneFile) throw new UnlitError('usage', '--sensor is for a single table.', 'Leave it out.');
  if (phone === 'ios-standardised' && name !== 'sensor-logger')
    throw new UnlitError('usage', 'Only Sensor Logger standardises.', 'Give --phone android or ios.');
}

export function phoneImporter(name: PlatformName): Importer<PhoneOptions, RecordsSummary> {
  return async (source, out, given, hooks) => {
    const options = parseOptions(phoneOptions, given);
    const isOneFile = !(await foundAt(source)).isDirectory() && !isZip(source);
    checkOptions(options, name, isOneFile);
    const names = options.ids === undefined ? undefined : await readIds(options.ids);
    const study = await studyAt(out, hooks.signal);
    if (study?.files.tables.sensors && !options.append) throw inTheWay(study.files.tables.sensors);
    const progress = new Progress(hooks.onProgress);
    const [reading, writing] = [progress.reserve(2), progress.reserve(1)];

    async function importWith(gathering: Gathering): Promise<RecordsSummary> {
      const platform = PLATFORMS[name](gathering);
      await eachFolder(source, gathering.scratch, platform.readFolder, { ...hooks, onProgress: reading });
      const { streams, surveys, events } = gathering;
      if (streams.length + surveys.length + events.length === 0)
        throw nothingFound(source, isOneFile, platform, gathering);
      gathering.converted(`time: from Unix ${platform.ticks} to UTC, to the millisecond`);
      const settled = settleAll(gathering);
      const nameOf = namerFor(gathering, names);
      const files = [];
      for (const [table, rows] of Object.entries(smallTables(gathering, nameOf, study)))
        files.push(...(await smallFile(table as SmallTable, rows, gathering, study)));
      files.push(...(await sensorsFile(settled, nameOf, gathering, writing, study)));
      await writeFolder(out, Object.fromEntries(files), hooks.signal);
      return gathering.summary;
    }

    return withScratch(out, (scratch) => {
      const gathering = new Gathering(scratch, options, hooks);
      return importWith(gathering).finally(() => gathering.sorter.close());
    });
  };
}
