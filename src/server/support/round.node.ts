// Decides every point that has come due. A point is logged in the commit that moves its person on to the next.

import { messageOf } from '../../core/errors.ts';
import { giveWay } from '../../core/giving-way.node.ts';
import { Random } from '../../core/random.ts';
import { MINUTE } from '../../core/time.ts';
import { riskAt } from '../../signals/risk/score.ts';
import { alongside, claimPeople } from '../../store/locking.ts';
import { type Person, personFrom, phaseAt } from '../../store/participants.ts';
import { keptValue, RESTORED } from '../../store/server-state.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { milestonesOf, updateTrial } from '../../store/trials.node.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { armAt } from '../../trial/support/arms.ts';
import { decide, isInPhase, missedPoint, type Rules } from '../../trial/support/decide.ts';
import { noteDecision } from '../../trial/support/past.ts';
import { pointAfter } from '../../trial/support/points.ts';
import { subjectOf } from '../../trial/support/recollection.ts';
import type { Services } from '../route.ts';
import { type Entry, logDecisions } from './logging.node.ts';
import { keep, latestScores, recall } from './recollection.node.ts';
import type { ActiveScorer, Scorers } from './scorers.node.ts';

const PEOPLE_PER_COMMIT = 50;
/** After long downtime, catching up takes several commits. */
const MISSED_PER_PERSON = 24;

/** A point from before a restore may have been decided in the log that was lost, so it is never decided again. */
interface Present {
  now: number;
  restored: number;
}

/** Logs those of the person's points that are past deciding, and returns the next, or null at their study's end. */
function passMissed(
  rules: Rules,
  person: Person,
  first: number,
  present: Present,
  entries: Entry[],
): number | null {
  let due = first;
  for (
    let count = 0;
    count < MISSED_PER_PERSON && phaseAt(person, due) && isMissed(rules, due, present);
    count++
  ) {
    entries.push({ person, due, decision: missedPoint(person, due) });
    due = pointAfter(due, rules.intervention);
  }
  return phaseAt(person, due) ? due : null;
}

function isMissed({ intervention }: Rules, due: number, { now, restored }: Present): boolean {
  return (
    due <= restored || now - due > intervention.stale_minutes * MINUTE || pointAfter(due, intervention) <= now
  );
}

async function allocateArms(db: Db, study: string, people: Person[]): Promise<void> {
  const { seed, allocated } = await updateTrial(db, study);
  for (const [index, person] of people.entries()) {
    person.arm = armAt(seed, allocated + index);
    await db.updateTable('participants').set({ arm: person.arm }).where('id', '=', person.id).execute();
  }
  await updateTrial(db, study, { allocated: allocated + people.length });
}

async function decideFor(
  db: Db,
  dues: Map<Person, number>,
  protocols: Protocol[],
  { id: model, scorer }: ActiveScorer,
  now: number,
): Promise<Entry[]> {
  const people = [...dues.keys()];
  const [{ study, protocol }] = people;
  const rules = protocol as Rules;
  const { stopped, frozen } = await milestonesOf(db, study);
  const entering = people.filter(
    (own) => rules.intervention.control_arm && stopped === null && !own.arm && isInPhase(rules, own, now),
  );
  if (entering.length > 0) await allocateArms(db, study, entering);
  const known = await recall(db, people, protocols, now);
  const latest =
    scorer &&
    (await latestScores(
      db,
      people.map(({ id }) => id),
      now,
    ));
  const entries = people.map((person, index): Entry => {
    const [due, { memory, baseline, past }] = [dues.get(person) as number, known[index]];
    const score = riskAt(
      scorer,
      memory,
      subjectOf(person, baseline, protocol),
      now,
      latest?.get(person.id) ?? {},
    );
    const { pause, arm } = person;
    const isStopped = stopped !== null || !person.prompts;
    const situation = {
      person,
      isStopped,
      pause,
      arm,
      baseline,
      past,
      score,
      model,
      lastSmoked: memory.lastSmoked,
    };
    const decision = decide(rules, situation, now, new Random(person.seed, 'decision', due));
    noteDecision(past, decision);
    return { person, due, decision, reasons: score.reasons };
  });
  await keep(db, people, known, now);
  const isRandomised = ({ decision }: Entry): boolean => decision.available && decision.probability < 1;
  if (frozen === null && (entering.length > 0 || entries.some(isRandomised)))
    // Another process may have got there since `frozen` was read.
    await updateTrial(db, study, { frozen: Math.min(now, (await updateTrial(db, study)).frozen ?? now) });
  return entries;
}

/** Returns the points that it logged, or undefined if nobody was waiting. `db` is a transaction. */
async function decideBatch(
  db: Db,
  study: string,
  scorers: Scorers,
  now: number,
): Promise<Entry[] | undefined> {
  const waiting = db
    .selectFrom('participants')
    .selectAll()
    .where('next_decision', '<=', now)
    .where('study', '=', study)
    .orderBy('next_decision');
  const rows = await claimPeople(db, waiting, PEOPLE_PER_COMMIT);
  if (rows.length === 0) return undefined;
  const protocols = await protocolsOf(db, study);
  const current = { protocol: protocols[protocols.length - 1], version: protocols.length };
  const rules = current.protocol as Rules;
  const isOn = current.protocol.intervention && (await milestonesOf(db, study)).locked === null;
  const entries: Entry[] = [];
  const dues = new Map<Person, number>();
  const present = { now, restored: Math.min(now, (await keptValue<number>(db, RESTORED)) ?? 0) };
  const moving = new Map<number | null, string[]>();
  for (const row of rows) {
    const person = personFrom(row, current);
    let next =
      isOn && person.withdrawn === null
        ? passMissed(rules, person, Number(row.next_decision), present, entries)
        : null;
    if (next !== null && !isMissed(rules, next, present) && next <= now) {
      dues.set(person, next);
      next = pointAfter(next, rules.intervention);
    }
    moving.set(next, [...(moving.get(next) ?? []), person.id]);
  }
  if (dues.size > 0) entries.push(...(await decideFor(db, dues, protocols, await scorers(db, study), now)));
  await logDecisions(db, entries);
  for (const [next_decision, ids] of moving)
    await db.updateTable('participants').set({ next_decision }).where('id', 'in', ids).execute();
  return entries;
}

export async function decideDue({ store, now, log, wake, meter }: Services, scorers: Scorers): Promise<void> {
  const waiting = await store.db
    .selectFrom('participants')
    .select('study')
    .distinct()
    .where('next_decision', '<=', now())
    .execute();
  for (const { study } of waiting) {
    try {
      // Fetching a model must not hold a transaction open.
      await scorers(store.db, study);
      const batch = () => alongside(store.db, (db) => decideBatch(db, study, scorers, now()));
      for (let logged = await batch(); logged; logged = await batch()) {
        for (const { due, decision } of logged) {
          if (decision.reason === 'missed') meter.missed();
          else meter.decided(decision.time - due);
        }
        await giveWay();
      }
    } catch (error) {
      // One study's damaged model must not hold up another study.
      log('error', { job: 'decisions', study, error: messageOf(error) });
    }
    wake('prompts');
  }
}
