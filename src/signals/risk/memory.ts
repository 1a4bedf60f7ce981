// All that a score needs of a person's past. Training, the server and replay fold the same facts into it.
import { deriveSeed } from '../../core/random.ts';
import { type EventKind, isHighCraving } from '../../core/records.ts';
import { type Clock, DAY, HOUR } from '../../core/time.ts';
import { isMissing, yesOrNo } from '../../study/cells.ts';

export type Cells = Record<string, number | string | undefined>;

export interface EventFact {
  kind: 'event';
  time: number;
  received: number;
  event: EventKind;
  level?: number;
  /** For smoking that a survey told of: the span it was in. A cigarette already known in it is the same one. */
  within?: [from: number, until: number];
}

export interface SurveyFact {
  kind: 'survey';
  time: number;
  received: number;
  trigger?: string;
  /** The id of the prompt that it answers. */
  prompt?: string;
  survey?: string;
  answers: Cells;
}

export type Fact = EventFact | SurveyFact;

/** The newest answer to one question, and the sum and count of all its numbers. */
export interface Answer {
  time: number;
  /** A number, or else the `codeOf` a category. */
  value: number;
  isCategory: boolean;
  sum: number;
  count: number;
}

export interface Memory {
  /** The latest time of a known cigarette or lapse. */
  lastSmoked: number | undefined;
  lastCraving: number | undefined;
  /** The times of the newest cigarettes, in order. */
  smoked: number[];
  /** Cigarettes and strong cravings in each local hour. */
  hours: number[];
  /** The newest local days with any report or answer, in order. */
  days: [day: number, cigarettes: number][];
  answers: Record<string, Answer>;
}

const KEPT = { smoked: 24, days: 28, answers: 300 };
/** A strong craving says less of a person's hours than a cigarette does. */
const CRAVING_WEIGHT = 0.5;

export function emptyMemory(): Memory {
  const hours = new Array<number>(24).fill(0);
  return { lastSmoked: undefined, lastCraving: undefined, smoked: [], hours, days: [], answers: {} };
}

/** A category as a number, so that nothing a person typed is kept. */
export function codeOf(category: string): number {
  return deriveSeed(0, category);
}

/** A number, or a category in small letters. Yes is 1, whether a table or the app says it. */
export function answerIn(cell: Cells[string]): Cells[string] {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? cell : undefined;
  const text = cell.toLowerCase();
  return isMissing(text) && text !== 'none' ? undefined : (yesOrNo(text) ?? text);
}

/** The order in which facts are remembered. */
export function byArrival(a: Fact, b: Fact): number {
  return a.received - b.received || a.time - b.time || (a.kind === b.kind ? 0 : a.kind === 'event' ? -1 : 1);
}

export function isSmoking(fact: Fact): fact is EventFact {
  return fact.kind === 'event' && fact.event !== 'craving';
}

function countDay({ days }: Memory, day: number, cigarettes: number): void {
  const at = days.findLastIndex(([kept]) => kept <= day);
  if (days[at]?.[0] === day) days[at][1] += cigarettes;
  else days.splice(at + 1, 0, [day, cigarettes]);
  if (days.length > KEPT.days) days.shift();
}

function keepAnswers({ answers }: Memory, { time, answers: cells }: SurveyFact): void {
  for (const item in cells) {
    const given = answerIn(cells[item]);
    if (given === undefined || item === '__proto__') continue;
    const earlier = Object.hasOwn(answers, item) ? answers[item] : undefined;
    if (!earlier && Object.keys(answers).length >= KEPT.answers) continue;
    // Among numbers, "None" is how Python writes a missing value.
    if (given === 'none' && earlier?.count) continue;
    const isCategory = typeof given === 'string';
    const sum = (earlier?.sum ?? 0) + (isCategory ? 0 : given);
    const count = (earlier?.count ?? 0) + Number(!isCategory);
    // Replaced and never changed, so that the same object is the same answer.
    answers[item] =
      earlier && earlier.time > time
        ? { ...earlier, sum, count }
        : { time, value: isCategory ? codeOf(given) : given, isCategory, sum, count };
  }
}

/** Facts come in the order `byArrival`, and may be about any earlier time. */
export function remember(memory: Memory, fact: Fact, clock: Clock): void {
  const { time } = fact;
  const wall = clock.wall(time);
  const day = Math.floor(wall / DAY);
  const hour = Math.floor((wall - day * DAY) / HOUR);
  if (fact.kind === 'survey') keepAnswers(memory, fact);
  else if (fact.event !== 'craving') {
    const [from, until] = fact.within ?? [time, time];
    if (memory.smoked.some((known) => known >= from && known <= until)) return;
    memory.smoked.splice(memory.smoked.findLastIndex((known) => known < time) + 1, 0, time);
    if (memory.smoked.length > KEPT.smoked) memory.smoked.shift();
    memory.lastSmoked = memory.smoked.at(-1);
    memory.hours[hour]++;
  } else if (isHighCraving(fact) && time !== memory.lastCraving) {
    memory.lastCraving = Math.max(time, memory.lastCraving ?? time);
    memory.hours[hour] += CRAVING_WEIGHT;
  }
  countDay(memory, day, isSmoking(fact) ? 1 : 0);
}
