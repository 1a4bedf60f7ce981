import { countBelow, sum } from '../../core/numbers.ts';
import { MINUTE } from '../../core/time.ts';
import type { Examples } from '../../evaluation/examples.ts';
import { type Fact, isSmoking } from './memory.ts';
import { type Moments, MomentsBuilder } from './moments.ts';
import { inOrder } from './points.ts';
import { momentOf } from './terms.ts';
import { type History, walk } from './timeline.ts';

/** Someone who logs a cigarette this soon had the phone in hand to do so. */
const REPORTING = MINUTE;

export interface RiskExamples extends Examples {
  /** What was known at each row, but for the streams' scores, which differ from fold to fold. */
  moments: Moments;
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

function hasSilentDay(active: Set<number>, first: number, last: number): boolean {
  for (let day = first + 1; day <= last; day++) if (!active.has(day)) return true;
  return !active.has(first);
}

/** Labels each point by whether smoking follows within `horizon`. `answered` has each person's other signs of life. */
export function labelPoints(
  people: readonly (History & { points: number[] })[],
  answered: readonly number[][],
  horizon: number,
): RiskExamples {
  const builder = new MomentsBuilder(sum(people.map(({ points }) => points.length)));
  const [persons, personDays, events]: number[][] = [[], [], []];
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
      if (smoked[next] < time + REPORTING) flow.reporting++;
      else if (!positive && hasSilentDay(active, first, last)) flow.silentDay++;
      else {
        builder.add(momentOf(memory, subject, time, {}));
        persons.push(person);
        personDays.push(person * 2 ** 16 + first);
        events.push(positive ? flow.events + next : -1);
      }
    }
    flow.points += points.length;
    flow.events += smoked.length;
  }
  const moments = builder.finish();
  return {
    person: new Int32Array(persons),
    time: moments.time,
    personDay: new Int32Array(personDays),
    label: new Uint8Array(events.map((event) => Number(event >= 0))),
    event: new Int32Array(events),
    moments,
    flow,
  };
}
