// Workers push as the servers would. One with other settings could take a good subscription for a dead one.

import { SECOND } from '../../core/time.ts';
import { keepValue, keptValue } from '../../store/server-state.ts';
import type { Db } from '../../store/tables.ts';
import { openPusher, type Pusher, type PushSettings } from '../prompts/push.node.ts';

const NAME = 'push settings';
const KEPT_FOR = SECOND;

export async function savePushSettings(db: Db, settings: PushSettings): Promise<void> {
  await keepValue(db, NAME, settings);
}

/** It has the settings of the server that started last. */
export async function followingPusher(db: Db, now: () => number): Promise<Pusher> {
  let opened: { settings: string; pusher: Pusher } | undefined;
  async function saved(): Promise<Pusher> {
    const kept = (await keptValue<PushSettings>(db, NAME)) ?? { pushOrigins: [] };
    const settings = JSON.stringify(kept);
    // A new one would forget its signatures, and who asked it to wait.
    if (opened?.settings !== settings) opened = { settings, pusher: await openPusher(db, kept, now) };
    return opened.pusher;
  }
  let known = await saved();
  let [reading, read] = [Promise.resolve(known), -Infinity];
  return {
    publicKey: known.publicKey,
    allows: (endpoint) => known.allows(endpoint),
    async send(...message) {
      if (performance.now() - read > KEPT_FOR)
        [reading, read] = [saved().catch(() => known), performance.now()];
      known = await reading;
      return known.send(...message);
    },
  };
}
