import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { quote } from '../core/errors.ts';
import { groupRows, range, sum } from '../core/numbers.ts';
import { parseOptions } from '../core/options.ts';
import type { RunHooks } from '../core/progress.ts';
import { EVENT_KINDS, type EventKind, isHighCraving, SENSORS, type Sensor } from '../core/records.ts';
import { counted, countedPeople } from '../core/text.ts';
import { isoDate, isoTime } from '../core/time.ts';
import { type Recording, readRecording } from '../signals/sensors/recording.node.ts';
import { WINDOW_MS } from '../signals/sensors/windows.ts';
import { readForum } from '../study/forum.node.ts';
import { type ForumSummary, summariseForum } from '../study/forum.ts';
import { type ReadOptions, readOptions } from '../study/options.ts';
import { readPhotoFeatures } from '../study/photos.node.ts';
import { emptyTally, readTimed } from '../study/records.node.ts';
import type { Participant } from '../study/roster.ts';
import { openStudy, readReports, type Study } from '../study/study.node.ts';
import { TABLE_NAMES, type TableName } from '../study/tables.ts';
import { probabilityIn } from '../study/units.ts';
import { splitHooks } from './hooks.ts';

export interface Coverage {
  /** Five-minute windows with readings in most of their minutes, and those without. */
  windows: number;
  droppedWindows: number;
  /** The share of the time from their first window to their last that windows cover. */
  coverage: number;
  sensors: Sensor[];
}

export interface PersonSummary extends Coverage {
  participant: string;
  quitDate: string | null;
  events: number;
  answers: number;
}

export interface StudySummary extends Coverage {
  simulated: boolean;
  people: number;
  /** The earliest and the latest record, in ISO 8601. */
  from: string | null;
  to: string | null;
  tables: Partial<Record<TableName, { file: string; rows: number }>>;
  events: Record<EventKind | 'highCraving', number>;
  participants: PersonSummary[];
  /** Where the study has posts. */
  community?: ForumSummary;
  warnings: string[];
}

async function readOtherTables(study: Study): Promise<void> {
  const { files, tallies, roster } = study;
  if (files.tables.photo_features) {
    const { rows } = await readPhotoFeatures(await study.table('photo_features'));
    tallies.photo_features = { ...emptyTally(), rows };
  }
  if (files.tables.decisions)
    tallies.decisions = await readTimed(await study.table('decisions'), roster, ({ row }) =>
      probabilityIn(row, 'probability', study.units),
    );
  if (files.tables.carbon_monoxide)
    tallies.carbon_monoxide = await readTimed(await study.table('carbon_monoxide'), roster, ({ row }) =>
      row.numeric('ppm'),
    );
}

function coverageByPerson(recording: Recording | undefined): Map<Participant, Coverage & { span: number }> {
  if (!recording) return new Map();
  const { people, windows, dropped } = recording;
  const rowsOf = groupRows(range(windows.count), windows.person);
  return new Map(
    people.map((person, number) => {
      const own = rowsOf.get(number) ?? range(0);
      const span =
        own.length > 0 ? (windows.end[own[own.length - 1]] - windows.end[own[0]]) / WINDOW_MS + 1 : 0;
      const sensors = SENSORS.filter((_, bit) => own.some((row) => windows.sensors[row] & (1 << bit)));
      return [
        person,
        {
          windows: own.length,
          droppedWindows: dropped.get(number) ?? 0,
          coverage: own.length / (span || 1),
          sensors,
          span,
        },
      ];
    }),
  );
}

/** Reads and validates every table of a study, and summarises it. */
export async function check(path: string, options: ReadOptions & RunHooks = {}): Promise<StudySummary> {
  const [given, settings] = splitHooks(options);
  const warnings: string[] = [];
  const hooks = { ...given, onNote: (note: string) => warnings.push(note) && given.onNote?.(note) };
  const study = await openStudy(path, {
    ...parseOptions(readOptions, settings),
    ...hooks,
    countsOnce: true,
    onRemark: (remark) => given.onNote?.(remark),
  });
  await readReports(study);
  const covered = coverageByPerson(
    study.files.tables.sensors ? await readRecording(study, hooks) : undefined,
  );
  await readOtherTables(study);
  const forum = await readForum(study, hooks);

  const people = study.roster.sorted();
  const participants = people.map((person): PersonSummary => {
    const { windows = 0, droppedWindows = 0, coverage = 0, sensors = [] } = covered.get(person) ?? {};
    const quitDate = person.quitDay === undefined ? null : isoDate(person.quitDay);
    return {
      participant: person.id,
      quitDate,
      events: person.events.length,
      answers: new Set(person.answers).size,
      windows,
      droppedWindows,
      coverage,
      sensors,
    };
  });
  const events = people.flatMap((person) => person.events);
  const tallies = TABLE_NAMES.flatMap((name) =>
    study.tallies[name] ? { name, ...study.tallies[name] } : [],
  );
  const [from, to] = [
    Math.min(...tallies.map(({ first }) => first)),
    Math.max(...tallies.map(({ last }) => last)),
  ];
  const total = (key: 'windows' | 'droppedWindows' | 'span'): number =>
    sum([...covered.values()].map((own) => own[key]));
  if (people.some((person) => person.quitDay === undefined && person.events.some(isHighCraving))) {
    hooks.onNote(
      'Some people have cravings but no quit_date. Their cravings will not count as events for the sensors signal.',
    );
  }
  const missing = study.photos.filter((photo) => photo.path && !existsSync(photo.path));
  if (missing.length > 0)
    hooks.onNote(
      `Not found: ${counted(missing.length, 'photo file')}, the first being ${quote(missing[0].file)}.`,
    );
  const idle = participants.filter(
    (own) => own.events + own.answers + own.windows + own.droppedWindows === 0,
  );
  if (idle.length > 0 && !study.tallies.decisions) {
    const named = idle.slice(0, 5).map(({ participant }) => quote(participant));
    hooks.onNote(
      `There are no records of ${countedPeople(idle.length)}: ${named.join(', ')}${idle.length > 5 ? ', …' : '.'}`,
    );
  }
  return {
    simulated: study.settings.simulated,
    people: people.length,
    from: Number.isFinite(from) ? isoTime(from) : null,
    to: Number.isFinite(to) ? isoTime(to) : null,
    tables: Object.fromEntries(
      tallies.map(({ name, rows }) => [name, { file: basename(study.files.tables[name] ?? ''), rows }]),
    ),
    events: {
      ...(Object.fromEntries(
        EVENT_KINDS.map((kind) => [kind, events.filter(({ event }) => event === kind).length]),
      ) as Record<EventKind, number>),
      highCraving: events.filter(isHighCraving).length,
    },
    windows: total('windows'),
    droppedWindows: total('droppedWindows'),
    coverage: total('windows') / (total('span') || 1),
    sensors: SENSORS.filter((sensor) => participants.some(({ sensors }) => sensors.includes(sensor))),
    participants,
    community: study.files.tables.posts ? summariseForum(forum) : undefined,
    warnings,
  };
}
