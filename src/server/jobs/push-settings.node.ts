// Workers push as the servers would. One with other settings could take a good subscription for a dead one.
import { SECOND } from '../../core/time.ts';
import type { Db } from '../../store/tables.ts';
import { openPusher, type Pusher } from '../prompts/push.node.ts';

const NAME = 'push settings';
const KEPT_FOR = SECOND;

interface PushSettings {
  url?: string;
  pushOrigins: string[];
}

export async function savePushSettings(db: Db, settings: PushSettings): Promise<void> {
  const value = JSON.stringify(settings);
  await db
    .insertInto('server_state')
    .values({ name: NAME, value })
    .onConflict((on) => on.column('name').doUpdateSet({ value }))
    .execute();
}

async function savedPusher(db: Db): Promise<Pusher> {
  const row = await db.selectFrom('server_state').select('value').where('name', '=', NAME).executeTakeFirst();
  const { url, pushOrigins }: PushSettings = row ? JSON.parse(row.value) : { pushOrigins: [] };
  return openPusher(db, url, pushOrigins);
}

/** It has the settings of the server that started last. */
export async function followingPusher(db: Db): Promise<Pusher> {
  let known = await savedPusher(db);
  let [reading, read] = [Promise.resolve(known), -Infinity];
  return {
    publicKey: known.publicKey,
    allows: (endpoint) => known.allows(endpoint),
    async send(...message) {
      if (performance.now() - read > KEPT_FOR)
        [reading, read] = [savedPusher(db).catch(() => known), performance.now()];
      known = await reading;
      return known.send(...message);
    },
  };
}
