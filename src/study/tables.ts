import { CHANNELS, PHOTO_LABELS } from '../core/records.ts';

export interface TableSpec {
  required: readonly string[];
  optional: readonly string[];
  /** Whether a row is a person, and not something that happened. */
  isOfPeople?: boolean;
}

const TIMED = ['participant', 'time'];
const ANY_RECORD = ['id', 'received', 'trigger'];

export const TABLES = {
  participants: {
    required: ['participant'],
    optional: ['timezone', 'quit_date', 'age', 'sex'],
    isOfPeople: true,
  },
  timezones: { required: [...TIMED, 'timezone'], optional: ANY_RECORD },
  sensors: { required: TIMED, optional: [...CHANNELS, ...ANY_RECORD] },
  events: { required: [...TIMED, 'event'], optional: ['level', ...ANY_RECORD] },
  surveys: { required: TIMED, optional: ['survey', ...ANY_RECORD] },
  photos: { required: TIMED, optional: ['file', 'location', ...PHOTO_LABELS, ...ANY_RECORD] },
  photo_features: { required: ['id', 'backbone', 'features'], optional: [] },
  posts: { required: ['id', 'thread', 'time', 'text'], optional: ['parent', 'author', 'title', 'status'] },
  authors: { required: ['author', 'joined'], optional: ['participant'] },
  visits: { required: ['author', 'time'], optional: [] },
  decisions: { required: [...TIMED, 'available', 'probability', 'treated', 'outcome'], optional: ANY_RECORD },
  carbon_monoxide: { required: [...TIMED, 'ppm'], optional: ANY_RECORD },
} as const satisfies Record<string, TableSpec>;

export type TableName = keyof typeof TABLES;

export function knownColumns(name: TableName): string[] {
  return [...TABLES[name].required, ...TABLES[name].optional];
}

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];
