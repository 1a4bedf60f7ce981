import { dropPush } from '../device/push.ts';
import { callAsMe, clearAll, fetchState, inTurn } from './account.ts';
import { write } from './database.ts';
import { sendWhatCanBe } from './sync.ts';

/** What was recorded before is sent first, as the server takes nothing afterwards. */
export async function withdraw(): Promise<void> {
  await sendWhatCanBe();
  await inTurn(() => fetchState('POST', '/withdraw'));
  await dropPush();
}

/** Leaves the study's copy as it is. */
export async function clearPhone(): Promise<void> {
  await inTurn(() => write(clearAll));
  await dropPush();
  await (await import('../models/index.ts')).forgetModels();
}

export async function signOut(): Promise<void> {
  // Offline, the only copy of the token goes with the rest.
  await inTurn(() => callAsMe('DELETE', '/device')).catch(() => undefined);
  await clearPhone();
}

export async function erase(): Promise<void> {
  await inTurn(() => callAsMe('DELETE', '', { patient: true }));
  await clearPhone();
}
