import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { counted } from '../../core/text.ts';
import { readAlbum } from './album.node.ts';
import { featuresOf, openBackbone } from './dataset.node.ts';
import { withPhotoCrew } from './look.node.ts';
import { featureOptions } from './options.ts';

export interface PhotoFeatures {
  id: string;
  /** The hash of the backbone. */
  backbone: string;
  features: Float32Array;
}

/**
 * The rows of a study's `photo_features` table: fresh ones for every photo that can be read, and
 * the stored ones of the rest, which may exist nowhere else.
 */
export function photoFeatures(path: string, options: object, hooks: RunHooks): Promise<PhotoFeatures[]> {
  const settings = parseOptions(featureOptions, options);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    const album = await readAlbum(path, { ...settings, ...hooks });
    const backbone = await openBackbone(settings.backbone, hooks);
    const photos = album.photos.filter((photo) => photo.path);
    const found = await featuresOf({ ...album, photos }, new Map(), backbone, crew, hooks);
    const fresh = new Map(
      found.flatMap((features, row) => (typeof features === 'string' ? [] : [[photos[row].id, features]])),
    );
    const kept = [...(album.stored?.byId ?? [])].filter(([id]) => !fresh.has(id));
    if (kept.length > 0 && album.stored?.backbone !== backbone.hash) {
      const problem = `The features of ${counted(kept.length, 'photo')} come from another backbone, and their files cannot be read.`;
      throw new UnlitError('bad-input', problem, 'Use that backbone, or move this table away first.', {
        file: album.study.files.tables.photo_features ?? path,
      });
    }
    return [...fresh, ...kept].map(([id, features]) => ({ id, backbone: backbone.hash, features }));
  });
}
