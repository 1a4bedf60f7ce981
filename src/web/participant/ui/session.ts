import { createContext, useContext } from 'react';
import type { ParticipantState } from '../../../server/contract.ts';
import type { Phase } from '../../../trial/phases.ts';
import type { Account } from '../data/database.ts';
import type { Stored } from '../data/stored.ts';

export interface Session extends Stored {
  account: Account;
  state: ParticipantState;
  /** On the server's clock, like the state's times. */
  now: number;
  /** Undefined once the study is over or the person has withdrawn. */
  phase: Phase | undefined;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('This screen needs someone who has joined.');
  return session;
}
