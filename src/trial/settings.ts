import { Clock, isoDate, zoneNamed } from '../core/time.ts';
import { dayOf, quitDays } from './phases.ts';
import type { Protocol } from './protocol.ts';
import type { Settings } from './uploads.ts';

export interface Preferences extends Settings {
  /** Each zone that the person has been in, from when. */
  zones: [from: number, name: string][];
}

/** `history` is in order, and starts with all the settings as they were on joining. */
export function preferencesAfter(
  history: readonly { time: number; changes: Partial<Settings> }[],
): Preferences {
  const zones: Preferences['zones'] = [];
  for (const { time, changes } of history)
    if (changes.timezone && changes.timezone !== zones.at(-1)?.[1]) zones.push([time, changes.timezone]);
  return Object.assign({ zones }, ...history.map(({ changes }) => changes));
}

export function clockOf({ zones: [first, ...later] }: Pick<Preferences, 'zones'>): Clock {
  return new Clock(
    zoneNamed(first[1]),
    later.map(([from, name]) => ({ from, zone: zoneNamed(name) })),
  );
}

/** Until a person chooses, theirs is the day after the quit window. */
export function quitDateOf(chosen: string | null, protocol: Protocol, startDate: string): string | null {
  return protocol.follow_up_days === 0 ? null : (chosen ?? isoDate(quitDays(protocol, startDate).usual));
}

export function quitDateFault(
  chosen: string | null | undefined,
  protocol: Protocol,
  startDate: string,
): string | undefined {
  const { earliest, latest } = quitDays(protocol, startDate);
  if (!chosen || (dayOf(chosen) >= earliest && dayOf(chosen) <= latest)) return undefined;
  return `The quit date must be from ${isoDate(earliest)} to ${isoDate(latest)}.`;
}
