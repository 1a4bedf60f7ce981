import { UnlitError } from '../core/errors.ts';
import type { RunHooks } from '../core/progress.ts';
import { zoneNamed } from '../core/time.ts';
import { findStudyFiles, type StudyFiles } from './folder.node.ts';
import type { ReadOptions } from './options.ts';
import { readParticipants, readTravel } from './people.node.ts';
import { type Photo, readPhotos } from './photos.node.ts';
import { emptyTally, readEvents, readTimed, type TableTally, type TimedRecord } from './records.node.ts';
import { Roster } from './roster.ts';
import { readSettings, type StudySettings } from './settings.node.ts';
import { FORMAT_ADVICE, openTable, type Table, type TableOptions } from './table.node.ts';
import { TABLES, type TableName, type TableSpec } from './tables.ts';
import { parseUnits, type Units } from './units.ts';

export interface Study {
  path: string;
  files: StudyFiles;
  settings: StudySettings;
  roster: Roster;
  units: Units;
  countsOnce: boolean;
  /** For what concerns how a file was saved, and not what it says. */
  remark(remark: string): void;
  /** Filled by `readReports`. */
  photos: Photo[];
  /** Of the tables read so far. */
  tallies: Partial<Record<TableName, TableTally>>;
  /** Throws if the study has no such table. A caller that needs fewer columns than usual gives its own `spec`. */
  table(name: TableName, spec?: TableSpec): Promise<Table>;
}

export interface StudyOptions extends ReadOptions, RunHooks, Pick<TableOptions, 'countsOnce' | 'onRemark'> {
  /** The table that a single file would be. */
  bare?: TableName;
}

/** Reads the study's settings and its people. */
export async function openStudy(path: string, options: StudyOptions = {}): Promise<Study> {
  const files = await findStudyFiles(path, options.bare);
  const settings = await readSettings(files.settings);
  const zone = options.timezone ?? settings.timezone;
  const roster = new Roster(zone === undefined ? undefined : zoneNamed(zone));
  const { signal, countsOnce = false, onRemark = options.onNote } = options;
  const remarked = new Set<string>();
  const study: Study = {
    path,
    files,
    settings,
    roster,
    units: { ...parseUnits(settings.table_units), ...parseUnits(options.tableUnits) },
    countsOnce,
    remark(remark) {
      if (!remarked.has(remark)) onRemark?.(remark);
      remarked.add(remark);
    },
    photos: [],
    tallies: {},
    async table(name, spec = TABLES[name]) {
      const file = files.tables[name];
      if (file)
        return openTable(file, spec, {
          dates: options.dates ?? settings.dates,
          signal,
          // These two have readers that tell repeats more cheaply.
          countsOnce: countsOnce && name !== 'sensors' && name !== 'posts',
          onRemark: study.remark,
        });
      const remedy = `Add ${name}.csv with the columns ${TABLES[name].required.join(', ')}. ${FORMAT_ADVICE}`;
      throw new UnlitError('bad-input', `The study has no ${name} table.`, remedy, { file: path });
    },
  };
  for (const name of files.ignored)
    options.onNote?.(`${name} is not read: its name or format is not that of a study’s table.`);
  for (const [name, read] of [
    ['participants', readParticipants],
    ['timezones', readTravel],
  ] as const) {
    if (files.tables[name])
      study.tallies[name] = {
        ...emptyTally(),
        rows: await read(await study.table(name), roster, options.onNote),
      };
  }
  return study;
}

/** Adds to each person what they reported and when they answered, from the tables there are. */
export async function readReports(study: Study, onSurvey?: (record: TimedRecord) => void): Promise<void> {
  const { files, roster, tallies } = study;
  if (files.tables.events) tallies.events = await readEvents(await study.table('events'), roster);
  if (files.tables.surveys) {
    tallies.surveys = await readTimed(await study.table('surveys'), roster, (record) => {
      record.person.answers.push(record.time);
      onSurvey?.(record);
    });
  }
  if (files.tables.photos)
    tallies.photos = await readPhotos(await study.table('photos'), roster, study.photos);
}
