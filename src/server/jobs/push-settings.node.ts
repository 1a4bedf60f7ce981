// Workers push as the servers would. One with other settings could take a good subscription for a dead one.
import { SECOND } from '../../core/time.ts';
import { keepValue, keptValue } from '../../store/server-state.ts';
import type { Db } from '../../store/tables.ts';
import { openPusher, type Pusher } from '../prompts/push.node.ts';

const NAME = 'push settings';
const KEPT_FOR = SECOND;

interface PushSettings {
  url?: string;
  pushOrigins: string[];
}

export async function savePushSettings(db: Db, settings: PushSettings): Promise<void> {
  await keepValue(db, NAME, settings);
}

async function savedPusher(db: Db): Promise<Pusher> {
  const { url, pushOrigins = [] } = (await keptValue<PushSettings>(db, NAME)) ?? {};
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
