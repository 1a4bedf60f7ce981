import { quote, UnlitError } from '../../core/errors.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { ReadOptions } from '../../study/options.ts';
import { type Photo, readPhotoFeatures, type StoredFeatures } from '../../study/photos.node.ts';
import { openStudy, readReports, type Study } from '../../study/study.node.ts';

export interface Album {
  study: Study;
  /** The photos table's file. */
  file: string;
  /** By person and then by time. */
  photos: Photo[];
  stored: StoredFeatures | undefined;
}

export const NO_FILE = 'it has neither a file nor stored features';

/** Features are stored by id, so two pictures with one id would get each other's. */
function requireOwnIds(photos: readonly Photo[], file: string): void {
  const byId = new Map<string, Photo>();
  for (const photo of photos.filter(({ id }) => id)) {
    const earlier = byId.get(photo.id);
    if (earlier && (!photo.path || earlier.path !== photo.path)) {
      const problem = `The id ${quote(photo.id)} is also that of the photo in row ${earlier.row}.`;
      throw new UnlitError(
        'bad-input',
        problem,
        'Give each photo an id of its own, or remove the id column.',
        { file, row: photo.row },
      );
    }
    byId.set(photo.id, photo);
  }
}

/** Reads a study's photos table, or a bare one, and any features stored for it. */
export async function readAlbum(path: string, options: ReadOptions & RunHooks): Promise<Album> {
  const study = await openStudy(path, { ...options, bare: 'photos' });
  const { file } = await study.table('photos');
  await readReports(study);
  requireOwnIds(study.photos, file);
  const rank = new Map(study.roster.sorted().map((person, index) => [person, index]));
  const photos = study.photos.toSorted(
    (a, b) =>
      Number(rank.get(a.person)) - Number(rank.get(b.person)) || a.time - b.time || (a.id < b.id ? -1 : 1),
  );
  const stored = study.files.tables.photo_features
    ? await readPhotoFeatures(await study.table('photo_features'))
    : undefined;
  return { study, file, photos, stored };
}

/** The stored features that `hash` made. Others are refused, unless each photo also has its file. */
export function storedFor({ study, photos, stored }: Album, hash: string): Map<string, Float32Array> {
  if (stored?.backbone === hash) return stored.byId;
  if (!photos.some(({ id, path }) => !path && stored?.byId.has(id))) return new Map();
  throw new UnlitError(
    'bad-input',
    `These features come from the backbone ${stored?.backbone.slice(0, 12)}, and this run uses ${hash.slice(0, 12)}.`,
    'Use the backbone that made them, without --fine-tune.',
    { file: study.files.tables.photo_features ?? study.path },
  );
}
