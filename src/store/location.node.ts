import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { UnlitError } from '../core/errors.ts';
import type { Location } from './options.ts';

/** In a data folder, it gives the variables that would otherwise come from the environment. */
export const SETTINGS_FILE = 'store.env';
export const SQLITE = 'sqlite';
export const FOLDER = 'folder';

function checkAddress(address: string, protocols: RegExp, what: string, example: string): void {
  if (URL.canParse(address) && protocols.test(address)) return;
  throw new UnlitError(
    'usage',
    `The ${what}’s address cannot be read.`,
    `Give one like ${example}, with any # / ? or % in the password percent-encoded.`,
  );
}

export function checkDatabase(address: string): void {
  checkAddress(address, /^postgres(ql)?:\/\//, 'database', 'postgres://unlit:password@host/unlit');
}

export function checkBucket(address: string): void {
  checkAddress(address, /^https?:\/\//, 'bucket', 'https://key:secret@s3.example.org/bucket');
}

/** Fills in what was not given. The result may hold passwords: hand it to a child process, and never show it. */
export function locate(given: Location): Required<Location> {
  const file = join(given.data, SETTINGS_FILE);
  const settings: NodeJS.Dict<string> = existsSync(file) ? parseEnv(readFileSync(file, 'utf8')) : process.env;
  const database = given.database || settings.UNLIT_DATABASE || SQLITE;
  // Asking for SQLite keeps a trial run away from the bucket of a real service too.
  const objects = given.objects || (given.database !== SQLITE && settings.UNLIT_OBJECTS) || undefined;
  if (database !== SQLITE) {
    checkDatabase(database);
    if (!objects)
      throw new UnlitError(
        'usage',
        'With PostgreSQL, photos and models need a place that every machine shares.',
        'Set UNLIT_OBJECTS to a bucket’s address, or to folder if all processes use one data folder.',
      );
  }
  if (objects && objects !== FOLDER) checkBucket(objects);
  return { data: given.data, database, objects: objects ?? FOLDER };
}
