import { dirname, resolve } from 'node:path';
import { quote, UnlitError } from '../core/errors.ts';
import { parseJson } from '../core/json.ts';
import { PHOTO_LABELS } from '../core/records.ts';
import { parseYesNo } from './cells.ts';
import { plainId } from './ids.ts';
import { readMoments, type TableTally } from './records.node.ts';
import type { Participant, Roster } from './roster.ts';
import type { Table } from './table.node.ts';

export interface Photo {
  person: Participant;
  row: number;
  time: number;
  /** The local time, as a wall time. */
  wall: number;
  received: number;
  /** Whether it was taken because the person was reporting something. */
  ofReport: boolean;
  /** Its `id`, or else its `file`: the key of its row in `photo_features`. */
  id: string;
  /** As the table has it, and where that is. Both are empty for a photo that stayed on the phone. */
  file: string;
  path: string;
  location: string;
  /** In the order of `PHOTO_LABELS`: 1, 0, or NaN where unknown. */
  labels: number[];
}

/** Adds the table's photos to `photos`. A repeated row counts once. */
export function readPhotos(table: Table, roster: Roster, photos: Photo[]): Promise<TableTally> {
  const seen = new Map<string, { row: number; labels: string }>();
  return readMoments(table, roster, ({ row, person, time, received }) => {
    const [given, file, location] = ['id', 'file', 'location'].map((column) => row.optional(column));
    const id = plainId(given || file);
    const labels = PHOTO_LABELS.map((name) => parseYesNo(row.text(name), name));
    const key = JSON.stringify([person.id, time, id]);
    const earlier = seen.get(key);
    if (earlier?.labels === labels.join()) return;
    if (earlier)
      throw new UnlitError(
        'bad-input',
        `The photo ${quote(id)} is also in row ${earlier.row}, with other labels.`,
        'Keep one of the two rows.',
      );
    seen.set(key, { row: row.number, labels: labels.join() });
    person.answers.push(time);
    if (labels[PHOTO_LABELS.indexOf('smoking')] === 1) person.smokingPhotos.push(time);
    const path = file && resolve(dirname(table.file), file.replaceAll('\\', '/'));
    const wall = person.clock?.wall(time) ?? row.time('time').wall;
    photos.push({
      row: row.number,
      person,
      time,
      wall,
      received,
      ofReport: row.text('trigger').toLowerCase() === 'report',
      id,
      file,
      path,
      location: location.normalize().toLowerCase(),
      labels,
    });
  });
}

export interface StoredFeatures {
  /** The hash of the backbone that computed them. */
  backbone: string;
  byId: Map<string, Float32Array>;
  rows: number;
}

function parseFeatures(text: string): Float32Array {
  try {
    const values = parseJson(text) as unknown[];
    if (values.length > 0 && values.every((value) => typeof value === 'number' && Math.abs(value) < 1e30))
      return new Float32Array(values as number[]);
  } catch {
    // Refused below, like JSON that is no list of numbers.
  }
  throw new UnlitError(
    'bad-input',
    `The features ${quote(text)} are not a list of numbers.`,
    'Write them as [0.12, 0, 3.4].',
  );
}

export async function readPhotoFeatures(table: Table): Promise<StoredFeatures> {
  const stored: StoredFeatures = { backbone: '', byId: new Map(), rows: 0 };
  let size = 0;
  stored.rows = await table.each((row) => {
    const [backbone, features] = [row.required('backbone'), parseFeatures(row.required('features'))];
    stored.backbone ||= backbone;
    size ||= features.length;
    if (backbone !== stored.backbone || features.length !== size) {
      const problem = `This row has ${features.length} features from ${quote(backbone)}, and earlier rows ${size} from ${quote(stored.backbone)}.`;
      throw new UnlitError('bad-input', problem, 'Keep the features of one backbone.');
    }
    const id = plainId(row.required('id'));
    if (stored.byId.get(id)?.some((value, i) => value !== features[i])) {
      throw new UnlitError(
        'bad-input',
        `The id ${quote(id)} already has other features.`,
        'Give each photo an id of its own.',
      );
    }
    stored.byId.set(id, features);
  });
  return stored;
}
