import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { readAlbum, storedFor } from './album.node.ts';
import { featuresOf, openBackbone } from './dataset.node.ts';
import { withPhotoCrew } from './look.node.ts';
import { featureOptions } from './options.ts';

export interface PhotoFeatures {
  id: string;
  /** The hash of the backbone. */
  backbone: string;
  features: Float32Array;
}

/** The rows of a `photo_features` table for every photo of a study that can be read. */
export function photoFeatures(path: string, options: object, hooks: RunHooks): Promise<PhotoFeatures[]> {
  const settings = parseOptions(featureOptions, options);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    const album = await readAlbum(path, { ...settings, ...hooks });
    const backbone = await openBackbone(settings.backbone, hooks);
    const found = await featuresOf(album, storedFor(album, backbone.hash), backbone, crew, hooks);
    return found.flatMap((features, row) =>
      typeof features === 'string' ? [] : { id: album.photos[row].id, backbone: backbone.hash, features },
    );
  });
}
