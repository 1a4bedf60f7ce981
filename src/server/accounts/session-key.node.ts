import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isPostgres } from '../../store/dialects.ts';
import { FOLDER } from '../../store/location.node.ts';
import { hashOf } from '../../store/secrets.node.ts';
import { agreedValue } from '../../store/server-state.ts';
import type { Store } from '../../store/store.node.ts';
import { newToken } from '../../trial/codes.ts';

async function secretIn(folder: string): Promise<string> {
  const file = join(folder, 'session-key');
  const offer = `${file}.${crypto.randomUUID()}`;
  await writeFile(offer, newToken(), { flush: true, mode: 0o600 });
  // Unlike a rename, a link keeps the one that was there first.
  await link(offer, file)
    .catch((error: NodeJS.ErrnoException) => (error.code === 'EEXIST' ? undefined : Promise.reject(error)))
    .finally(() => rm(offer));
  return readFile(file, 'utf8');
}

/**
 * Session tokens are stored as they are, so the key that makes cookies of them must not be in the database. One
 * server keeps it in memory. Several work it out from what else they share: the bucket's secret, or the folder.
 */
export async function sessionKey({ db, folder, location: { objects } }: Store): Promise<string> {
  if (!isPostgres(db)) return newToken();
  const secret = objects === FOLDER ? await secretIn(folder) : new URL(objects).password;
  return hashOf((await agreedValue(db, 'session salt', newToken())) + secret);
}
