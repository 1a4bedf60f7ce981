import { UnlitError } from '../../core/errors.ts';
import { type Rows, range } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { PHOTO_LABELS, type PhotoLabel } from '../../core/records.ts';
import { allOf } from '../../core/text.ts';
import { pretrainedFolder } from '../../neural/hub.node.ts';
import type { Photo } from '../../study/photos.node.ts';
import { type Album, NO_FILE, readAlbum, storedFor } from './album.node.ts';
import { type LoadedBackbone, loadBackbone } from './backbones/load.node.ts';
import { contextColumns } from './context.ts';
import { lookAtAll, type PhotoCrew, reportUnread } from './look.node.ts';
import type { PhotoData } from './nested.ts';
import type { TrainSettings } from './options.ts';
import type { Optics } from './worker.node.ts';

export interface Dataset extends Album {
  /** Undefined where stored features made it unnecessary. */
  backbone: LoadedBackbone | undefined;
  backboneHash: string;
  /** The labels that have both classes, which are the columns of `data.labels`. */
  outputs: PhotoLabel[];
  data: PhotoData;
  rows: Rows;
  unreadable: number;
  unlabelled: number;
}

/** Memory for one process that fine-tunes, for each photo of a batch. */
const FINE_TUNING_BYTES = 100e6;

export async function openBackbone(source: string, hooks: RunHooks): Promise<LoadedBackbone> {
  return loadBackbone(await pretrainedFolder(source, hooks));
}

/** Each photo's features, or the reason why it has none. It opens the crew. */
export async function featuresOf(
  album: Album,
  stored: Map<string, Float32Array>,
  backbone: LoadedBackbone | undefined,
  crew: PhotoCrew,
  hooks: RunHooks,
  bytes = 0,
): Promise<(Float32Array | string)[]> {
  const optics: Optics | undefined = backbone && { scale: backbone.scale, whole: backbone.onnx };
  crew.open([optics], bytes + 3 * (backbone?.onnx.length ?? 0));
  const paths = [
    ...new Set(album.photos.filter(({ id, path }) => path && !stored.has(id)).map(({ path }) => path)),
  ];
  const looks = await lookAtAll(crew, paths, hooks);
  const byPath = new Map(looks.map((look, i) => [paths[i], typeof look === 'string' ? look : look.output]));
  const features = album.photos.map(({ id, path }) => stored.get(id) ?? byPath.get(path) ?? NO_FILE);
  reportUnread(
    album.photos.map(({ file, id }) => file || id),
    features,
    album.file,
    hooks,
  );
  return features;
}

function outputsOf(photos: Photo[], file: string): PhotoLabel[] {
  const outputs = PHOTO_LABELS.filter((_, j) =>
    [0, 1].every((label) => photos.some(({ labels }) => labels[j] === label)),
  );
  if (outputs.length > 0) return outputs;
  const remedy = `Fill in 1 or 0 for at least one of ${allOf(PHOTO_LABELS)}, with some photos of each.`;
  throw new UnlitError('not-enough-data', 'No label has two classes.', remedy, { file });
}

function checkFineTuning({ fineTune }: TrainSettings, backbone: LoadedBackbone | undefined): void {
  if (!fineTune || !backbone || (fineTune === 'all' ? 1 : fineTune) <= backbone.blocks) return;
  const remedy =
    backbone.blocks > 0
      ? `Use all, or at most ${backbone.blocks}.`
      : 'Leave out --fine-tune, or use MobileNetV2.';
  throw new UnlitError(
    'usage',
    `${backbone.architecture} has ${backbone.blocks} blocks that can be fine-tuned.`,
    remedy,
  );
}

/** Reads a study's labelled photos into features. The backbone loads only if it is wanted, named or needed. */
export async function loadDataset(
  path: string,
  settings: TrainSettings,
  wanted: { backbone: boolean; named: boolean },
  crew: PhotoCrew,
  hooks: RunHooks,
): Promise<Dataset> {
  const whole = await readAlbum(path, { ...settings, ...hooks });
  outputsOf(whole.photos, whole.file);
  const album = { ...whole, photos: whole.photos.filter(({ labels }) => labels.some(Number.isFinite)) };
  const allStored = album.photos.every(({ id, path: own }) => !own || album.stored?.byId.has(id));
  const backbone =
    wanted.backbone || wanted.named || settings.fineTune || !allStored
      ? await openBackbone(settings.backbone, hooks)
      : undefined;
  checkFineTuning(settings, backbone);
  if (backbone && !wanted.named && album.stored && album.stored.backbone !== backbone.hash) {
    const place = { file: album.study.files.tables.photo_features ?? path };
    throw new UnlitError(
      'bad-input',
      'These features are not from the default backbone, and this run needs the backbone too.',
      'Name the one to use with --backbone.',
      place,
    );
  }
  const backboneHash = backbone?.hash ?? album.stored?.backbone ?? '';
  const stored = storedFor(album, settings.fineTune ? 'fine-tuned' : backboneHash);
  const found = await featuresOf(
    album,
    stored,
    backbone,
    crew,
    hooks,
    settings.fineTune ? settings.batch * FINE_TUNING_BYTES : 0,
  );

  const photos = album.photos.filter((_, i) => typeof found[i] !== 'string');
  const vectors = found.filter((own) => typeof own !== 'string');
  const columns = vectors[0].length;
  if (vectors.some(({ length }) => length !== columns)) {
    throw new UnlitError(
      'bad-input',
      'The stored features are not as many as the backbone gives.',
      'Make them again with `unlit features`.',
      { file: path },
    );
  }
  const values = new Float32Array(photos.length * columns);
  for (const [row, vector] of vectors.entries()) values.set(vector, row * columns);
  const outputs = outputsOf(photos, album.file);
  for (const [j, name] of PHOTO_LABELS.entries()) {
    if (!outputs.includes(name) && photos.some(({ labels }) => !Number.isNaN(labels[j])))
      hooks.onNote?.(`${name} is left out: it has only one class.`);
  }
  const labels = photos.flatMap((photo) => outputs.map((name) => photo.labels[PHOTO_LABELS.indexOf(name)]));
  const people = new Map(
    [...new Set(photos.map(({ person }) => person))].map((person, index) => [person, index]),
  );
  const data: PhotoData = {
    features: { rows: photos.length, columns, values },
    context: contextColumns(photos),
    labels: {
      rows: photos.length,
      columns: outputs.length,
      values: Float32Array.from(labels, (label) => (Number.isNaN(label) ? -1 : label)),
    },
    person: Int32Array.from(photos, ({ person }) => people.get(person) ?? 0),
  };
  const counts = {
    unreadable: album.photos.length - photos.length,
    unlabelled: whole.photos.length - album.photos.length,
  };
  return {
    ...album,
    stored: undefined,
    photos,
    backbone,
    backboneHash,
    outputs,
    data,
    rows: range(photos.length),
    ...counts,
  };
}
