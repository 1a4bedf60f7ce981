import type { ParticipantState } from '../../../server/contract.ts';
import { GRACE } from '../../../trial/answers.ts';
import { hasCode, type Method } from '../../common/api-error.ts';
import { bodyOf, type Call, call } from './api.ts';
import { type Account, database, OWN, STORES, type Writing, write } from './database.ts';

export async function readAccount(): Promise<Account | undefined> {
  return (await database()).get('account', OWN);
}

export async function accountIn(stores: Writing): Promise<Account> {
  const account = await stores.objectStore('account').get(OWN);
  if (!account) throw new Error('This phone is no longer signed in, so nothing was saved.');
  return account;
}

export function updateAccount(changes: Partial<Account>): Promise<void> {
  return write(async (stores) => {
    await stores.objectStore('account').put({ ...(await accountIn(stores)), ...changes }, OWN);
  });
}

export async function clearAll(stores: Writing): Promise<void> {
  await Promise.all(STORES.map((name) => stores.objectStore(name).clear()));
}

/** Calls /api/me as the person on this phone. */
export async function callAsMe(method: Method, path: string, options: Call = {}): Promise<Response> {
  const token = (await readAccount())?.deviceToken;
  try {
    return await call(method, `me${path}`, { ...options, token });
  } catch (error) {
    if (token && hasCode(error, 'unauthorised') && token === (await readAccount())?.deviceToken)
      await updateAccount({ disconnected: true });
    throw error;
  }
}

/** One tab at a time talks to the server, so that an older state never replaces a newer one. */
export async function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  return navigator.locks.request('unlit-server', task);
}

export function received(state: ParticipantState): Pick<Account, 'state' | 'skew'> {
  return { state, skew: state.now - Date.now() };
}

/** Makes a call that answers with the state, and keeps that. It belongs inside `inTurn`. */
export async function fetchState(method: Method = 'GET', path = '', body?: unknown): Promise<void> {
  const state = await bodyOf<ParticipantState>(callAsMe(method, path, { body }));
  // The server leaves out an expired prompt, which someone may still be finishing.
  const closing = (await readAccount())?.state.prompts.filter(
    ({ id, expires }) =>
      expires <= state.now && state.now < expires + GRACE && !state.prompts.some((own) => own.id === id),
  );
  await updateAccount({
    ...received({ ...state, prompts: [...(closing ?? []), ...state.prompts] }),
    disconnected: false,
  });
}
