import type { InvitationOffer, JoinRequest, ParticipantState } from '../../../server/contract.ts';
import { newCode, newToken } from '../../../trial/codes.ts';
import { hasCode } from '../../common/api-error.ts';
import { callAsMe, clearAll, inTurn, received, updateAccount } from './account.ts';
import { bodyOf, call } from './api.ts';
import { database, type Keys, OWN, write } from './database.ts';
import { sync } from './sync.ts';

function signIn(keys: Keys, state: ParticipantState, codeSaved: boolean): Promise<void> {
  return write(async (stores) => {
    const before = await stores.objectStore('account').get(OWN);
    // Unsent records stay only with the person who made them.
    if (before?.state.participant !== state.participant) await clearAll(stores);
    await stores.objectStore('account').put({ ...keys, ...received(state), codeSaved }, OWN);
  });
}

export function readInvitation(invitation: string): Promise<InvitationOffer> {
  return bodyOf(call('POST', 'invitation', { body: { invitation } }));
}

/** The keys are stored first and used for every attempt, so a lost reply cannot enrol anyone twice. */
export function join(request: Omit<JoinRequest, keyof Keys>): Promise<void> {
  return inTurn(async () => {
    const keys = await write(async (stores) => {
      const store = stores.objectStore('keys');
      const own = (await store.get(OWN)) ?? {
        deviceToken: newToken(),
        recoveryCode: newCode(),
      };
      await store.put(own, OWN);
      return own;
    });
    await signIn(keys, await bodyOf(call('POST', 'join', { body: { ...request, ...keys } })), false);
  });
}

/** Finishes joining where the server enrolled the person but its reply never came. */
export function resumeJoining(): Promise<void> {
  return inTurn(async () => {
    const keys = await (await database()).get('keys', OWN);
    if (!keys) return;
    try {
      await signIn(keys, await bodyOf(call('GET', 'me', { token: keys.deviceToken })), false);
    } catch (error) {
      if (!hasCode(error, 'unauthorised')) throw error;
    }
  });
}

export function recover(recoveryCode: string): Promise<void> {
  const keys = { recoveryCode, deviceToken: newToken() };
  return inTurn(async () => signIn(keys, await bodyOf(call('POST', 'recover', { body: keys })), true));
}

export async function replaceRecoveryCode(): Promise<void> {
  // Being offline fails here, while the old code is still shown. After that, either code may be the valid one.
  await sync();
  await updateAccount({ recoveryCode: undefined });
  const recoveryCode = newCode();
  await callAsMe('POST', '/recovery-code', { body: { recoveryCode } });
  await updateAccount({ recoveryCode });
}
