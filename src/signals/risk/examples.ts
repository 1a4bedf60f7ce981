import { countBelow } from '../../core/numbers.ts';
import { MINUTE } from '../../core/time.ts';
import type { Examples } from '../../evaluation/examples.ts';
import { type Fact, isSmoking } from './memory.ts';
import { inOrder } from './points.ts';
import { type Moment, momentOf } from './terms.ts';
import { type History, walk } from './timeline.ts';

/** Someone who logs a cigarette this soon had the phone in hand to do so. */
const REPORTING = MINUTE;

export interface RiskExamples extends Examples {
  /** What was known at each row, but for the streams' scores, which differ from fold to fold. */
  moments: Moment[];
  flow: { points: number; reporting: number; silentDay: number; events: number };
}

/** Every cigarette that was logged, or that only a survey told of, whenever that came to be known. */
function smokingTimes(facts: readonly Fact[]): number[] {
  const smoking = facts.filter(isSmoking);
  const logged = inOrder(smoking.filter(({ within }) => !within).map(({ time }) => time));
  const told = smoking.filter(
    ({ within }) => within && !(logged[countBelow(logged, within[0])] <= within[1]),
  );
  return inOrder([...logged, ...told.map(({ time }) => time)]);
}

/** Labels each point by whether smoking follows within `horizon`. `answered` has each person's other signs of life. */
export function labelPoints(
  people: readonly (History & { points: number[] })[],
  answered: readonly number[][],
  horizon: number,
): RiskExamples {
  const rows: { person: number; day: number; event: number; moment: Moment }[] = [];
  const flow = { points: 0, reporting: 0, silentDay: 0, events: 0 };
  for (const [person, history] of people.entries()) {
    const { subject, facts, points } = history;
    const { clock } = subject;
    const smoked = smokingTimes(facts);
    const active = new Set(
      [...facts.map(({ time }) => time), ...answered[person]].map((time) => clock.day(time)),
    );
    for (const { time, memory } of walk(history, points)) {
      const next = countBelow(smoked, time);
      const positive = smoked[next] <= time + horizon;
      const [first, last] = [clock.day(time), clock.day(time + horizon - 1)];
      const days = Array.from({ length: Math.max(1, last - first + 1) }, (_, index) => first + index);
      if (smoked[next] < time + REPORTING) flow.reporting++;
      else if (!positive && !days.every((day) => active.has(day))) flow.silentDay++;
      else {
        const moment = { ...momentOf(memory, subject, time, {}), answers: { ...memory.answers } };
        rows.push({ person, day: first, event: positive ? flow.events + next : -1, moment });
      }
    }
    flow.points += points.length;
    flow.events += smoked.length;
  }
  return {
    person: Int32Array.from(rows, ({ person }) => person),
    time: Float64Array.from(rows, ({ moment }) => moment.time),
    personDay: Int32Array.from(rows, ({ person, day }) => person * 2 ** 16 + day),
    label: Uint8Array.from(rows, ({ event }) => Number(event >= 0)),
    event: Int32Array.from(rows, ({ event }) => event),
    moments: rows.map(({ moment }) => moment),
    flow,
  };
}
