import type { Clock } from '../core/time.ts';
import { type Phase, phaseOn } from '../trial/phases.ts';
import type { ConsentKind } from '../trial/protocol.ts';
import { clockOf, type Preferences, quitDateOf } from '../trial/settings.ts';
import type { Arm } from '../trial/support/availability.ts';
import type { Pause } from '../trial/uploads.ts';
import { currentProtocol, type Versioned } from './studies.ts';
import type { Db, Tables } from './tables.ts';

export interface Person extends Preferences, Versioned {
  id: string;
  study: string;
  joined: number;
  startDate: string;
  withdrawn: number | null;
  seed: number;
  planned: number;
  arm: Arm | null;
  /** The latest, which may have ended. */
  pause: Pause | null;
  consent: { version: number; kinds: ConsentKind[] };
  clock: Clock;
}

export function personFrom(row: Tables['participants'], current: Versioned): Person {
  const {
    id,
    study,
    joined,
    start_date: startDate,
    withdrawn,
    seed,
    planned,
    arm,
    paused_until,
    paused_for,
  } = row;
  const preferences: Preferences = JSON.parse(row.preferences);
  // Several times quicker than spreading them, which tells when a page reads everyone.
  return Object.assign(preferences, {
    protocol: current.protocol,
    version: current.version,
    id,
    study,
    joined,
    startDate,
    withdrawn,
    seed,
    planned,
    arm,
    pause: paused_for && { until: Number(paused_until), why: paused_for },
    quitDate: quitDateOf(preferences.quitDate, current.protocol, startDate),
    consent: JSON.parse(row.consent),
    clock: clockOf(preferences),
  });
}

/** `current` is their study's protocol, for a caller that has just read it. */
export async function findPerson(db: Db, id: string, current?: Versioned): Promise<Person | undefined> {
  const row = await db.selectFrom('participants').selectAll().where('id', '=', id).executeTakeFirst();
  return row && personFrom(row, current ?? (await currentProtocol(db, row.study)));
}

export async function peopleIn(db: Db, study: string): Promise<Person[]> {
  const current = await currentProtocol(db, study);
  const rows = await db
    .selectFrom('participants')
    .selectAll()
    .where('study', '=', study)
    .orderBy('id')
    .execute();
  return rows.map((row) => personFrom(row, current));
}

export function phaseAt(person: Person, instant: number): Phase | undefined {
  return phaseOn(person.clock.day(instant), person.protocol, person);
}
