import { activeModels } from '../../store/models.node.ts';
import { findPerson, type Person } from '../../store/participants.ts';
import { hasPhotos, removePhoto, removePhotos, savePhoto } from '../../store/photo-files.node.ts';
import type { Store } from '../../store/store.node.ts';
import { queuePhoto } from '../../store/unscored.ts';
import { mayCollect } from '../../trial/consent.ts';
import type { PhoneRecord } from '../../trial/uploads.ts';

type Photo = NonNullable<Extract<PhoneRecord, { kind: 'answers' }>['photo']>;

const MOST_PIXELS = 25e6;
const LONGEST_SIDE = 1600;

/** Encodes the pixels afresh, which leaves every kind of metadata behind. Undefined if it is no JPEG. */
async function bareJpeg(base64: string): Promise<Buffer | undefined> {
  const bytes = Buffer.from(base64, 'base64');
  // sharp would open any of a dozen formats.
  if (bytes.toString('hex', 0, 3) !== 'ffd8ff') return undefined;
  const { default: sharp } = await import('sharp');
  return sharp(bytes, { limitInputPixels: MOST_PIXELS, failOn: 'error', autoOrient: true })
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality: 90 })
    .toBuffer()
    .catch(() => undefined);
}

/** Stores a record's photo ahead of its transaction, which must not wait for that, and says whether it could. */
export async function storeFile(store: Store, person: Person, id: string, base64: string): Promise<boolean> {
  const jpeg = await bareJpeg(base64);
  if (jpeg) await savePhoto(store, person.id, id, jpeg);
  return jpeg !== undefined;
}

/** Removes those of them that the transaction did not keep, or that an erasure came too early for. */
export async function dropUnkept(store: Store, person: Person, ids: ReadonlySet<string>): Promise<void> {
  for (const id of ids) {
    const row = await store.db
      .selectFrom('photos')
      .select('has_file')
      .where('participant', '=', person.id)
      .where('id', '=', id)
      .executeTakeFirst();
    if (!row?.has_file) await removePhoto(store, person.id, id);
  }
  // Only the empty folder: if each late upload removed every photo, they would queue for a bucket's lock on each.
  if (ids.size > 0 && !(await findPerson(store.db, person.id)) && !(await hasPhotos(store, person.id)))
    await removePhotos(store, person.id);
}

/** Keeps the parts that may be kept, and says what was wrong with one that could have been. `store.db` is a transaction. */
export async function keepPhoto(
  store: Store,
  person: Person,
  id: string,
  photo: Photo,
  isStored: boolean,
): Promise<string | undefined> {
  const wantsFile = photo.jpeg !== undefined && mayCollect(person, 'photos');
  const offered = mayCollect(person, 'photo_features') ? photo.features : undefined;
  // One row from another backbone would make the whole exported table unreadable.
  const backbone =
    offered && (await activeModels(store.db, person.study)).find(({ kind }) => kind === 'backbone');
  const features =
    backbone?.outputs[0] === `${offered?.backbone}:${offered?.values.length}` ? offered : undefined;
  const jpeg = wantsFile && isStored;
  if (jpeg || features) {
    const values = features ? new Uint8Array(Float32Array.from(features.values).buffer) : null;
    await store.db
      .insertInto('photos')
      .values({
        participant: person.id,
        id,
        backbone: features?.backbone ?? null,
        features: values,
        has_file: Number(jpeg),
      })
      .execute();
  }
  if (features) await queuePhoto(store.db, person.id, id);
  if (offered && !features)
    return 'The answers were kept, but the photo’s features are not from the study’s backbone.';
  return wantsFile && !jpeg ? 'The answers were kept, but the photo is not a readable JPEG.' : undefined;
}
