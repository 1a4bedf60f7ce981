// The server's rows as the tables of a study folder. An export and a person's own download are both these.

import { CHANNELS, PHOTO_LABELS } from '../../core/records.ts';
import { isoTime } from '../../core/time.ts';
import { answerColumns, heavinessOfSmoking, ratedCravings } from '../../trial/answers.ts';
import type { Item } from '../../trial/items.ts';
import { outcomeSurveys } from '../../trial/outcome-surveys.ts';
import type { Protocol, Survey } from '../../trial/protocol.ts';
import { chunksOf, unpacked } from '../chunks.ts';
import type { Person } from '../participants.ts';
import { answersTo, eventsOf, recordsOf, type Stored } from '../records.ts';
import type { Db } from '../tables.ts';

export type Row = Record<string, string | number | number[] | null | undefined>;

/** True leaves out what shows who was assigned what, and `fully` a trial's outcomes too. */
export type Blinding = boolean | 'fully';

export interface Source {
  db: Db;
  study: string;
  /** Every version, oldest first. */
  protocols: Protocol[];
  blinded: Blinding;
}

export interface ExportTable {
  file: string;
  /** Without this, every study has the table. */
  applies?(protocols: Protocol[]): boolean;
  revealsAssignment?: boolean;
  holdsOutcomes?: boolean;
  /** Those after `participant`. */
  columns(protocols: Protocol[]): string[];
  /** One person's, in batches. */
  rows(source: Source, person: Person): AsyncIterable<Row[]>;
}

const RECORD = ['id', 'time', 'received', 'trigger'];

/** Adds a record's own columns to `row`. Spreading the two would take most of an export's time. */
function rowOf(record: Stored<'event' | 'answers'>, row: Row, id = record.id): Row {
  const { time, received, trigger } = record;
  return Object.assign(row, { id, time: isoTime(time), received: isoTime(received), trigger });
}

function columnsOf(items: Item[]): string[] {
  return Object.keys(answerColumns(items, {}));
}

/** Each with the survey as it was asked. */
async function surveysOf(
  { db, protocols, blinded }: Source,
  person: Person,
): Promise<[Stored<'answers'>, Survey][]> {
  const hidden = outcomeSurveys(blinded === 'fully' ? protocols : []);
  const all = (await recordsOf(db, person.id, 'answers')).filter(({ survey }) => survey !== 'baseline');
  return all.map((own) => [
    hidden.has(own.survey) ? { ...own, answers: {} } : own,
    protocols[own.protocolVersion - 1].surveys[own.survey],
  ]);
}

export function photoFile(participant: string, id: string): string {
  return `photos/${participant}/${id}.jpg`;
}

/** Seven digits are all that a 32-bit float has. */
function short(value: number): number {
  return Number(value.toPrecision(7));
}

export const STUDY_TABLES = {
  participants: {
    file: 'participants.csv',
    columns: (protocols) => [
      'timezone',
      'quit_date',
      'joined',
      'status',
      'hsi',
      ...(protocols.some(({ intervention }) => intervention?.control_arm) ? ['arm'] : []),
      ...columnsOf(protocols.flatMap(({ baseline }) => baseline)),
    ],
    async *rows({ db, protocols, blinded }, { id, zones, quitDate, joined, withdrawn, arm }) {
      const baseline = (await answersTo(db, id, ['baseline'])).at(-1);
      yield [
        {
          ...(baseline && answerColumns(protocols[baseline.protocolVersion - 1].baseline, baseline.answers)),
          timezone: zones[0][1],
          quit_date: quitDate,
          joined: isoTime(joined),
          status: withdrawn === null ? 'active' : 'withdrawn',
          ...(arm && !blinded && { arm }),
          hsi: baseline && heavinessOfSmoking(baseline.answers),
        },
      ];
    },
  },
  timezones: {
    file: 'timezones.csv',
    columns: () => ['time', 'timezone'],
    async *rows(_, { zones }) {
      yield zones.slice(1).map(([from, timezone]) => ({ time: isoTime(from), timezone }));
    },
  },
  events: {
    file: 'events.csv',
    columns: () => [...RECORD, 'event', 'level'],
    async *rows(source, person) {
      yield (await eventsOf(source.db, person.id)).map((own) =>
        rowOf(own, { event: own.event, level: own.level }),
      );
      yield (await surveysOf(source, person)).flatMap(([own, { items }]) =>
        ratedCravings(own, items).map(({ id, event, level }) => rowOf(own, { event, level }, id)),
      );
    },
  },
  surveys: {
    file: 'surveys.csv',
    columns: (protocols) => [
      ...RECORD,
      ...['survey', 'prompt', 'after_event', 'protocol_version'],
      ...columnsOf(protocols.flatMap(({ surveys }) => Object.values(surveys).flatMap(({ items }) => items))),
    ],
    async *rows(source, person) {
      yield (await surveysOf(source, person)).map(([own, { items }]) => {
        const { survey, prompt, event: after_event, protocolVersion: protocol_version } = own;
        return rowOf(
          own,
          Object.assign(answerColumns(items, own.answers), { survey, prompt, after_event, protocol_version }),
        );
      });
    },
  },
  photos: {
    file: 'photos.csv',
    columns: () => [...RECORD, 'file', 'location', ...PHOTO_LABELS],
    async *rows(source, person) {
      const photos = await source.db
        .selectFrom('photos')
        .select(['id', 'has_file'])
        .where('participant', '=', person.id)
        .execute();
      if (photos.length === 0) return;
      const hasFile = new Map(photos.map(({ id, has_file }) => [id, has_file === 1]));
      yield (await surveysOf(source, person))
        .filter(([{ id }]) => hasFile.has(id))
        .map(([own, { photo = {} }]) => {
          const answers = new Map(Object.entries(own.answers));
          const labels = PHOTO_LABELS.map((label) => {
            const { item = '', yes = [] } = photo[label] ?? {};
            return [
              label,
              answers.has(item) ? Number(yes.some((value) => value === answers.get(item))) : undefined,
            ];
          });
          const file = hasFile.get(own.id) ? photoFile(person.id, own.id) : undefined;
          const location = answers.get(photo.location ?? '')?.toString();
          return rowOf(own, { file, location, ...Object.fromEntries(labels) });
        });
    },
  },
  photo_features: {
    file: 'photo_features.jsonl',
    columns: () => ['id', 'backbone', 'features'],
    async *rows({ db }, person) {
      const rows = await db
        .selectFrom('photos')
        .selectAll()
        .where('participant', '=', person.id)
        .orderBy('id')
        .execute();
      for (const { id, backbone, features } of rows)
        if (features)
          yield [
            { id, backbone, features: Array.from(new Float32Array(new Uint8Array(features).buffer), short) },
          ];
    },
  },
  sensors: {
    file: 'sensors.csv',
    columns: () => ['time', 'received', 'trigger', 'source', ...CHANNELS],
    async *rows({ db }, person) {
      for await (const chunk of chunksOf(db, person.id)) {
        const { trigger, source } = chunk;
        const received = isoTime(chunk.received);
        yield Array.from(unpacked(chunk), ([time, values]) => {
          const row: Row = { time: isoTime(time), received, trigger, source };
          for (let i = 0; i < values.length; i++)
            if (!Number.isNaN(values[i])) row[CHANNELS[i]] = short(values[i]);
          return row;
        });
      }
    },
  },
} satisfies Record<string, ExportTable>;
