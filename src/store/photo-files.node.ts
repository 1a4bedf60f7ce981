import { readBlob } from './blobs.node.ts';
import type { Store } from './store.node.ts';

export function photoKey(participant: string, id: string): string {
  return `photos/${participant}/${id}.jpg`;
}

export function savePhoto(
  { blobs }: Store,
  participant: string,
  id: string,
  jpeg: Uint8Array,
): Promise<void> {
  return blobs.put(photoKey(participant, id), jpeg);
}

export async function readPhoto({ blobs }: Store, participant: string, id: string): Promise<Buffer> {
  const jpeg = await readBlob(blobs, photoKey(participant, id));
  if (!jpeg) throw new Error('A photo is missing from the store.');
  return jpeg;
}

export function removePhotos({ blobs }: Store, participant: string): Promise<void> {
  return blobs.remove(`photos/${participant}/`);
}

export function removePhoto({ blobs }: Store, participant: string, id: string): Promise<void> {
  return blobs.remove(photoKey(participant, id));
}

export async function hasPhotos({ blobs }: Store, participant: string): Promise<boolean> {
  for await (const _ of blobs.list(`photos/${participant}/`)) return true;
  return false;
}
