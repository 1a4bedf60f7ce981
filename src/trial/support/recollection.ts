// What a person's records come to. The risk score reads them here as it would from an export.

import type { Clock } from '../../core/time.ts';
import { byArrival, emptyMemory, type Fact, type Memory, remember } from '../../signals/risk/memory.ts';
import { smokingToldBy } from '../../signals/risk/outcome.ts';
import type { Subject } from '../../signals/risk/score.ts';
import { answerColumns, heavinessOfSmoking, ratedCravings } from '../answers.ts';
import type { Answers, Item } from '../items.ts';
import { dayOf } from '../phases.ts';
import type { Protocol } from '../protocol.ts';
import type { Sleeper } from '../schedule.ts';
import type { PhoneRecord } from '../uploads.ts';
import { emptyPast, noteShown, type Past } from './past.ts';

export interface Recollection {
  memory: Memory;
  baseline: Answers;
  past: Past;
}

export type Received = PhoneRecord & { received: number; trigger: string };

export function blankRecollection(): Recollection {
  return { memory: emptyMemory(), baseline: {}, past: emptyPast() };
}

function withoutText(items: readonly Item[], answers: Answers): ReturnType<typeof answerColumns> {
  return answerColumns(
    items.filter(({ type }) => type !== 'text'),
    answers,
  );
}

function factsIn(record: Extract<Received, { kind: 'answers' }>, protocol: Protocol): Fact[] {
  const { time, received, trigger, survey, answers, prompt } = record;
  const { items } = protocol.surveys[survey];
  const cravings = ratedCravings(record, items).map(
    ({ event, level }): Fact => ({ kind: 'event', time, received, event, level }),
  );
  const fact: Fact = {
    kind: 'survey',
    time,
    received,
    trigger,
    survey,
    prompt,
    answers: withoutText(items, answers),
  };
  return [...cravings, fact, ...smokingToldBy(fact, protocol.intervention?.outcome)];
}

/** Adds records, in any order, that came after all those before. An undo reaches only these. */
export function learn(
  known: Recollection,
  records: readonly Received[],
  clock: Clock,
  protocols: readonly Protocol[],
): void {
  const undone = new Set(records.map((own) => own.kind === 'undo' && own.target));
  const facts: Fact[] = [];
  for (const own of records.toSorted((a, b) => a.time - b.time)) {
    if (own.kind === 'support' && own.action === 'asked' && own.message)
      noteShown(known.past, own.time, own.message);
    else if (own.kind === 'event' && !undone.has(own.id)) facts.push(own);
    else if (own.kind === 'answers' && own.survey === 'baseline') known.baseline = own.answers;
    else if (own.kind === 'answers') facts.push(...factsIn(own, protocols[own.protocolVersion - 1]));
  }
  for (const fact of facts.sort(byArrival)) remember(known.memory, fact, clock);
}

export function subjectOf(
  { clock, quitDate }: Pick<Sleeper, 'clock' | 'quitDate'>,
  baseline: Answers,
  protocol: Protocol,
): Subject {
  return {
    clock,
    quitDay: quitDate === null ? undefined : dayOf(quitDate),
    baseline: { ...withoutText(protocol.baseline, baseline), hsi: heavinessOfSmoking(baseline) },
  };
}
