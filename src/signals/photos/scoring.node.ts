import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { inParts } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { takeRows } from '../../learners/matrix.ts';
import { listFolder } from '../../study/folder.node.ts';
import type { ReadOptions } from '../../study/options.ts';
import type { Photo } from '../../study/photos.node.ts';
import { isTableFile } from '../../study/table.node.ts';
import { graphOf } from '../model-folder.node.ts';
import type { SavedModel } from '../signal.node.ts';
import { type Album, NO_FILE, readAlbum, storedFor } from './album.node.ts';
import type { Scorer } from './card.ts';
import { contextColumns, encodeContext } from './context.ts';
import { lookAtAll, type PhotoCrew, reportUnread } from './look.node.ts';
import type { Look, Optics } from './worker.node.ts';

const PHOTO_ENDING = /\.(jpe?g|png|webp|hei[cf]|avif|tiff?|gif)$/i;

const FEATURES_A_TASK = 512;

export interface Subjects {
  source: string;
  photos: Pick<Photo, 'id' | 'file' | 'path'>[];
  /** Undefined for loose photos, of which nothing else is known. */
  album?: Album;
}

/** What `path` holds: a study, a bare table, a folder of photos, or one photo. */
export async function findSubjects(path: string, options: ReadOptions & RunHooks): Promise<Subjects> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isFile() && !isTableFile(path))
    return { source: path, photos: [{ id: path, file: path, path }] };
  if (found?.isDirectory() && !(await listFolder(path)).tables.photos) {
    const files = (await readdir(path, { recursive: true })).filter(
      (name) => PHOTO_ENDING.test(name) && !/(^|[/\\])\./.test(name),
    );
    return { source: path, photos: files.sort().map((file) => ({ id: file, file, path: join(path, file) })) };
  }
  const album = await readAlbum(path, options);
  return { source: album.file, photos: album.photos, album };
}

/** Runs a saved model on each subject. Those that cannot be read are named, and undefined. */
export async function lookWith(
  saved: SavedModel,
  model: Scorer,
  { source, photos, album }: Subjects,
  crew: PhotoCrew,
  hooks: RunHooks,
  heatFor?: number,
): Promise<(Look | undefined)[]> {
  const optics: Optics = {
    scale: model.backbone.scale,
    whole: photos.some(({ path }) => path) ? graphOf(saved, 'model.onnx') : new Uint8Array(0),
    head: graphOf(saved, 'head.onnx'),
  };
  crew.open([optics], 3 * optics.whole.length);
  const columns = album ? contextColumns(album.photos) : [];
  const unknown = model.context
    .filter(({ name }) => !columns.some((column) => column.name === name))
    .map(({ name }) => name);
  if (unknown.length > 0) hooks.onNote?.(`Unknown here, and so taken as average: ${unknown.join(', ')}.`);
  const context = encodeContext(columns, model.context, photos.length);
  const stored = album ? storedFor(album, model.backbone.hash) : new Map<string, Float32Array>();
  const toOpen = [...photos.keys()].filter(
    (row) => photos[row].path && (heatFor !== undefined || !stored.has(photos[row].id)),
  );
  const opened = await lookAtAll(
    crew,
    toOpen.map((row) => photos[row].path),
    hooks,
    { context: takeRows(context, toOpen), heatFor },
  );
  const byRow = new Map(toOpen.map((row, index) => [row, opened[index]]));
  const unseen = [...photos.keys()].filter(
    (row) => typeof byRow.get(row) !== 'object' && stored.has(photos[row].id),
  );
  const parts = inParts(unseen, FEATURES_A_TASK).map(async (rows) => {
    const inputs = rows.map((row) => ({
      features: stored.get(photos[row].id) as Float32Array,
      context: takeRows(context, [row]).values,
    }));
    const own = await crew.run('fromFeatures', inputs, rows.length);
    for (const [index, row] of rows.entries()) byRow.set(row, own[index]);
  });
  await Promise.all(parts);
  const looks = photos.map((_, row) => byRow.get(row) ?? NO_FILE);
  reportUnread(
    photos.map(({ file, id }) => file || id),
    looks,
    source,
    hooks,
  );
  return looks.map((look) => (typeof look === 'string' ? undefined : look));
}
