// How a trial is running. Blinded staff see all of this, so nothing here reads the value of an outcome,
// and nothing that happened after an assignment is split by it.
import { sum } from '../../core/numbers.ts';
import { DAY } from '../../core/time.ts';
import type { Db, Delivery } from '../../store/tables.ts';
import type { ArmFlow, FollowUpResult } from '../../trial/abstinence/summary.ts';
import { answerColumns } from '../../trial/answers.ts';
import { type Balance, balanceOf } from '../../trial/effect/balance.ts';
import { TAILORING } from '../../trial/intervention.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { ARMS, type Arm, type Unavailable } from '../../trial/support/availability.ts';
import type { AvailablePoint, Member } from './gathering.node.ts';

export interface Consort {
  invited: number;
  /** Those since erased included. */
  joined: number;
  erased: number;
  /** Neither of these two has been randomised. */
  waiting: number;
  withdrewBefore: number;
  randomised: number;
  withdrewAfter: number;
  /** Empty without a control arm. */
  arms: { arm: Arm; people: number }[];
  followUps: (Omit<ArmFlow, 'arm'> & { day: number })[];
}

export interface Assignments {
  points: number;
  treated: number;
  /** The mean and variance of `treated`, if the randomisation works. */
  expected: number;
  variance: number;
}

export interface Conduct {
  consort: Consort;
  randomised: Assignments & { answered: number };
  /** Running totals, at the end of each day in UTC. */
  days: (Assignments & { time: number })[];
  /** Untreated against treated points, and the control arm against the other. */
  balance: Record<'points' | 'arms', Balance[]>;
  /** Of every message, randomised or not. */
  delivery: { messages: number; opened: number; ways: Partial<Record<Delivery | 'waiting', number>> };
  unavailable: { reason: Unavailable; points: number }[];
  available: number;
}

/** At a probability of 1 the study is a service. */
export function isRandomised({ probability }: AvailablePoint): boolean {
  return probability < 1;
}

async function consortOf(
  db: Db,
  study: string,
  members: Member[],
  followUps: FollowUpResult[],
): Promise<Consort> {
  const { erased } = await db
    .selectFrom('studies')
    .select('erased')
    .where('id', '=', study)
    .executeTakeFirstOrThrow();
  const { invited } = await db
    .selectFrom('invitations')
    .select(({ fn }) => fn.countAll().as('invited'))
    .where('study', '=', study)
    .executeTakeFirstOrThrow();
  const entered = members.filter(({ arm, points }) => arm || points.some(isRandomised));
  const [withdrew, withdrewAfter] = [members, entered].map(
    (some) => some.filter(({ withdrawn }) => withdrawn).length,
  );
  const arms = ARMS.map((arm) => ({ arm, people: members.filter((own) => own.arm === arm).length }));
  return {
    // An erased person's invitation goes with them.
    invited: Number(invited) + erased,
    joined: members.length + erased,
    erased,
    waiting: members.length - entered.length - (withdrew - withdrewAfter),
    withdrewBefore: withdrew - withdrewAfter,
    randomised: entered.length,
    withdrewAfter,
    arms: arms.some(({ people }) => people > 0) ? arms : [],
    followUps: followUps.map(({ day, flow }) => {
      const pooled = (part: keyof Omit<ArmFlow, 'arm'>): number => sum(flow.map((own) => own[part]));
      return {
        day,
        notYetDue: pooled('notYetDue'),
        due: pooled('due'),
        answered: pooled('answered'),
        withdrawn: pooled('withdrawn'),
        stillOpen: pooled('stillOpen'),
        lost: pooled('lost'),
      };
    }),
  };
}

function runningTotals(points: AvailablePoint[]): [Assignments, Conduct['days']] {
  const total = { points: 0, treated: 0, expected: 0, variance: 0 };
  const days = new Map<number, Assignments>();
  for (const { time, treated, probability } of points.toSorted((a, b) => a.time - b.time)) {
    total.points++;
    total.treated += treated;
    total.expected += probability;
    total.variance += probability * (1 - probability);
    days.set(Math.floor(time / DAY) * DAY, { ...total });
  }
  return [total, Array.from(days, ([time, own]) => ({ time, ...own }))];
}

function balanceOfArms(members: Member[], { baseline }: Protocol): Balance[] {
  const allocated = members.filter(({ arm }) => arm);
  const arms = allocated.map(({ arm }) => Number(arm === 'support'));
  const closed = baseline.filter(({ type }) => type !== 'text');
  return ['hsi', ...Object.keys(answerColumns(closed, {}))].flatMap((name) =>
    balanceOf(
      name,
      allocated.map((own) => own.baseline[name]),
      arms,
    ),
  );
}

function deliveryOf(points: AvailablePoint[]): Conduct['delivery'] {
  const messages = points.filter(({ treated }) => treated);
  const ways: Conduct['delivery']['ways'] = {};
  for (const way of messages.map(({ delivery }) => delivery ?? ('waiting' as const)))
    ways[way] = (ways[way] ?? 0) + 1;
  return { messages: messages.length, opened: messages.filter(({ opened }) => opened !== null).length, ways };
}

export async function conductOf(
  db: Db,
  study: string,
  protocol: Protocol,
  members: Member[],
  followUps: FollowUpResult[],
): Promise<Conduct> {
  const available = members.flatMap(({ points }) => points);
  const points = available.filter(isRandomised);
  const treated = points.map((own) => own.treated);
  const [total, days] = runningTotals(points);
  const reasons = await db
    .selectFrom('decisions')
    .select(({ fn }) => ['reason', fn.countAll().as('points')])
    .where('study', '=', study)
    .where('available', '=', 0)
    .groupBy('reason')
    .execute();
  return {
    consort: await consortOf(db, study, members, followUps),
    randomised: { ...total, answered: points.filter(({ outcome }) => outcome !== null).length },
    days,
    balance: {
      points: TAILORING.flatMap((name) =>
        balanceOf(
          name,
          points.map((own) => own[name] ?? undefined),
          treated,
        ),
      ),
      arms: balanceOfArms(members, protocol),
    },
    delivery: deliveryOf(available),
    unavailable: reasons
      .map((own) => ({ reason: own.reason as Unavailable, points: Number(own.points) }))
      .sort((a, b) => b.points - a.points),
    available: available.length,
  };
}
