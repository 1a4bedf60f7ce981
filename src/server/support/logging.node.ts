// Writes decisions down, with the prompts that follow from them.
import type { Insertable } from 'kysely';
import { HOUR, MINUTE } from '../../core/time.ts';
import type { Reason } from '../../signals/risk/cues.ts';
import type { Person } from '../../store/participants.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import type { Db, Tables } from '../../store/tables.ts';
import type { Decision, Rules } from '../../trial/support/decide.ts';
import { isMeasured } from '../../trial/support/past.ts';

export interface Entry {
  person: Person;
  due: number;
  decision: Decision;
  reasons?: Reason[];
}

/** Both databases limit the values in one statement. */
const ROWS_PER_INSERT = 500;

function rowOf({ person, due, decision, reasons }: Entry): Insertable<Tables['decisions']> {
  const { available, treated, daysSinceQuit, recentLapse, ...plain } = decision;
  return {
    ...plain,
    participant: person.id,
    due,
    study: person.study,
    protocol_version: person.version,
    available: Number(available),
    treated: Number(treated),
    days_since_quit: daysSinceQuit,
    recent_lapse: recentLapse === null ? null : Number(recentLapse),
    reasons: isMeasured(decision) ? JSON.stringify(reasons) : null,
  };
}

function* promptsOf({ person, due, decision }: Entry): Generator<Insertable<Tables['prompts']>> {
  const { outcome, stale_minutes } = (person.protocol as Rules).intervention;
  const common = {
    participant: person.id,
    decision: due,
    trigger: 'scheduled',
    postpone_minutes: 0,
    cancelled: 0,
  };
  const windowEnd = decision.time + (outcome ? outcome.window_minutes * MINUTE : HOUR);
  if (decision.treated) {
    const expires = Math.min(windowEnd, decision.time + stale_minutes * MINUTE);
    const times = { due: decision.time, push_after: decision.time, expires, closes: windowEnd };
    yield { ...common, ...times, id: `support:${due}`, survey: MESSAGE_ONLY };
  }
  if (outcome && isMeasured(decision)) {
    const expires = windowEnd + outcome.expires_minutes * MINUTE;
    const times = { due: windowEnd, push_after: windowEnd, expires, closes: expires };
    yield { ...common, ...times, id: `${outcome.survey}:${due}`, survey: outcome.survey };
  }
}

export async function logDecisions(db: Db, entries: readonly Entry[]): Promise<void> {
  for (let start = 0; start < entries.length; start += ROWS_PER_INSERT) {
    const some = entries.slice(start, start + ROWS_PER_INSERT);
    await db.insertInto('decisions').values(some.map(rowOf)).execute();
    const prompts = some.flatMap((own) => [...promptsOf(own)]);
    if (prompts.length > 0) await db.insertInto('prompts').values(prompts).execute();
  }
}
