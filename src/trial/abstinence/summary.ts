import { counted, countedPeople } from '../../core/text.ts';
import { FOLLOW_UP_ITEMS } from '../intervention.ts';
import { differenceOf, type Share, shareOf } from './proportions.ts';
import {
  type Criteria,
  daysSinceQuit,
  followUpOf,
  MEASURES,
  type Measure,
  type Quitter,
  type Schedule,
  STATUSES,
  type Status,
  saidOf,
  statusAt,
} from './status.ts';

export interface ArmRate extends Share, Record<Status, number> {
  arm: string;
  /** The denominator: everyone whose follow-up has come, withdrawn or not. */
  due: number;
}

export interface Rates extends Omit<Criteria, 'ignoreLogs'> {
  arms: ArmRate[];
  /** Each arm less the control arm or, if none has that name, the first. */
  differences: (Share & { arm: string; against: string })[];
}

export interface ArmFlow {
  arm: string;
  notYetDue: number;
  due: number;
  /** Of those due. The last three did not answer. */
  answered: number;
  withdrawn: number;
  stillOpen: number;
  lost: number;
}

export interface FollowUpResult {
  day: number;
  flow: ArmFlow[];
  /** Empty until someone is due. */
  rates: Rates[];
}

export interface AbstinenceSummary {
  followUps: FollowUpResult[];
  warnings: string[];
}

/** The one arm of a study that has none. */
const EVERYONE = 'all';

function hasAnswered(person: Quitter, day: number, schedule: Schedule): boolean {
  return person.answers.some((own) => followUpOf(own, person, schedule) === day);
}

function isDue(person: Quitter, day: number, schedule: Schedule, asOf: number): boolean {
  return daysSinceQuit(person, asOf) >= day || hasAnswered(person, day, schedule);
}

function flowOf(arm: string, people: Quitter[], day: number, schedule: Schedule, asOf: number): ArmFlow {
  const due = people.filter((own) => isDue(own, day, schedule, asOf));
  const silent = due.filter((own) => !hasAnswered(own, day, schedule));
  const staying = silent.filter(({ withdrawn }) => !withdrawn);
  const stillOpen = staying.filter((own) => daysSinceQuit(own, asOf) < day + schedule.open_days).length;
  return {
    arm,
    notYetDue: people.length - due.length,
    due: due.length,
    answered: due.length - silent.length,
    withdrawn: silent.length - staying.length,
    stillOpen,
    lost: staying.length - stillOpen,
  };
}

function ratesOf(due: [string, Quitter[]][], day: number, schedule: Schedule, criteria: Criteria): Rates {
  const arms = due.map(([arm, people]): ArmRate => {
    const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<Status, number>;
    for (const person of people) counts[statusAt(day, person, schedule, criteria)]++;
    return { arm, due: people.length, ...counts, ...shareOf(counts.abstinent, people.length) };
  });
  const reference = arms.find(({ arm }) => arm === 'control') ?? arms[0];
  const differences = arms
    .filter((own) => own !== reference)
    .map((own) => ({ arm: own.arm, against: reference.arm, ...differenceOf(own, reference) }));
  return { measure: criteria.measure, verified: criteria.verified, arms, differences };
}

/** If there are answers and none is to its question, the study did not ask it, and 0% would mislead. */
function wasAsked(measure: Measure, people: Quitter[]): boolean {
  const answers = people.flatMap((own) => own.answers);
  return answers.length === 0 || answers.some((own) => !Number.isNaN(saidOf(own, measure)));
}

function* warningsOn(
  everyone: readonly Quitter[],
  people: Quitter[],
  schedule: Schedule,
  results: FollowUpResult[],
): Generator<string> {
  const undated = everyone.filter(({ quitDay }) => quitDay === undefined).length;
  const unallocated = everyone.length - undated - people.length;
  if (undated > 0) yield `Left out for lack of a quit date: ${countedPeople(undated)}.`;
  if (unallocated > 0) yield `Left out because they were never given an arm: ${countedPeople(unallocated)}.`;
  for (const measure of MEASURES.filter((own) => !wasAsked(own, people)))
    yield `Nobody answered ${measure === 'prolonged' ? FOLLOW_UP_ITEMS.sinceGrace : FOLLOW_UP_ITEMS.week}, so its rates are left out.`;
  const stray = people.flatMap((own) =>
    own.answers.filter((answer) => followUpOf(answer, own, schedule) === undefined),
  );
  if (stray.length > 0)
    yield `Outside every follow-up’s ${counted(schedule.open_days, 'open day')}: ${counted(stray.length, 'answer')}.`;
  for (const { day, flow } of results) {
    const open = flow.reduce((total, own) => total + own.stillOpen, 0);
    if (open > 0)
      yield `Day ${day} is not final: ${countedPeople(open)} can still answer, and count as smoking until then.`;
  }
}

/** By intention to treat, as things stood at `asOf`. Verified rates are added where anyone has a reading. */
export function summariseAbstinence(
  everyone: readonly Quitter[],
  schedule: Schedule,
  asOf: number,
  ignoreLogs = false,
): AbstinenceSummary {
  const hasArms = everyone.some(({ arm }) => arm !== undefined);
  const people = everyone.filter(
    ({ quitDay, arm }) => quitDay !== undefined && (arm !== undefined || !hasArms),
  );
  const arms = [...new Set(people.map(({ arm = EVERYONE }) => arm))]
    .sort()
    .map((name): [string, Quitter[]] => [name, people.filter(({ arm = EVERYONE }) => arm === name)]);
  const checks = people.some(({ readings }) => readings.length > 0) ? [false, true] : [false];
  const asked = MEASURES.filter((own) => wasAsked(own, people));
  const followUps = schedule.days.map((day): FollowUpResult => {
    const due = arms
      .map(([arm, own]): [string, Quitter[]] => [
        arm,
        own.filter((person) => isDue(person, day, schedule, asOf)),
      ])
      .filter(([, own]) => own.length > 0);
    const measures = asked.filter(
      (own) => due.length > 0 && (own !== 'prolonged' || day > schedule.grace_days),
    );
    return {
      day,
      flow: arms.map(([arm, own]) => flowOf(arm, own, day, schedule, asOf)),
      rates: measures.flatMap((measure) =>
        checks.map((verified) => ratesOf(due, day, schedule, { measure, verified, ignoreLogs })),
      ),
    };
  });
  return { followUps, warnings: [...warningsOn(everyone, people, schedule, followUps)] };
}
