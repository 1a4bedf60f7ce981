import { createContext, useContext } from 'react';
import type { ParticipantState } from '../../../server/contract.ts';
import { type Phase, phaseOn } from '../../../trial/phases.ts';
import type { Account } from '../data/database.ts';
import type { Stored } from '../data/stored.ts';
import { localDay } from './local-time.ts';

export interface Session extends Stored {
  account: Account;
  state: ParticipantState;
  /** On the server's clock, like the state's times. */
  now: number;
  /** Undefined once the study is over or the person has withdrawn. */
  phase: Phase | undefined;
}

export function phaseAt(
  { status, protocol, startDate, settings }: ParticipantState,
  time: number,
): Phase | undefined {
  if (status !== 'active') return undefined;
  return phaseOn(localDay(time), protocol, { startDate, quitDate: settings.quitDate });
}

/** The server offers a model only in such a phase, but a phone can be offline when the phase changes. */
export function showsRisk({ state, phase }: Session, model: 'photos' | 'sensors'): boolean {
  return Boolean(phase && state.protocol.phases[phase].show_risk && state.models[model]);
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('This screen needs someone who has joined.');
  return session;
}
