import { UnlitError } from '../../core/errors.ts';
import { protocolsOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { milestonesOf } from '../../store/trials.node.ts';
import { type AbstinenceSummary, summariseAbstinence } from '../../trial/abstinence/summary.ts';
import { type Analysis, analyse } from '../../trial/effect/analysis.ts';
import { parseCovariate } from '../../trial/effect/cells.ts';
import type { Cell } from '../../trial/effect/points.ts';
import { type Intervention, TAILORING } from '../../trial/intervention.ts';
import { type Conduct, conductOf, isRandomised } from './conduct.node.ts';
import { type Member, membersOf } from './gathering.node.ts';

/** What blinded staff must not see. */
export interface Outcomes {
  /** The primary analysis, or why there is none yet. Null where nothing is randomised. */
  effect: Analysis | { problem: string } | null;
  abstinence: AbstinenceSummary | null;
  /** Messages that people rated, and those that they said had helped. */
  ratings: { rated: number; helped: number };
}

export interface Figures {
  /** When they were worked out. */
  time: number;
  conduct: Conduct;
  outcomes: Outcomes;
}

function effectOf(members: Member[], plan: Intervention['analysis']): Outcomes['effect'] {
  const randomised = members.map(({ points }) => points.filter(isRandomised));
  const rows = randomised.flat();
  if (rows.length === 0) return null;
  const person = randomised.flatMap((own, index) => own.map(() => index));
  const cellsOf = (name: string): Cell[] => {
    const tailoring = TAILORING.find((own) => own === name);
    if (tailoring) return rows.map((row) => row[tailoring] ?? undefined);
    // Read as `effect` reads the export, so that the two agree.
    const texts = person.map((index) => String(members[index].baseline[name] ?? '').trim());
    return parseCovariate(texts, name, '.', (error) => error);
  };
  try {
    const points = {
      person,
      available: rows.map(() => 1),
      probability: rows.map((row) => row.probability),
      treated: rows.map((row) => row.treated),
      outcome: rows.map((row) => row.outcome ?? Number.NaN),
      covariates: new Map([...plan.moderators, ...plan.controls].map((name) => [name, cellsOf(name)])),
    };
    return analyse(points, plan);
  } catch (error) {
    if (error instanceof UnlitError) return { problem: error.problem };
    throw error;
  }
}

export async function figuresOf(db: Db, study: string, now: number): Promise<Figures> {
  const protocols = await protocolsOf(db, study);
  const protocol = protocols[protocols.length - 1];
  const asOf = (await milestonesOf(db, study)).locked ?? now;
  const members = await membersOf(db, study, protocols, asOf);
  const abstinence = protocol.follow_ups ? summariseAbstinence(members, protocol.follow_ups, asOf) : null;
  const ratings = members.flatMap(({ points }) => points.flatMap(({ helped }) => helped ?? []));
  return {
    time: now,
    conduct: await conductOf(db, study, protocol, members, abstinence?.followUps ?? []),
    outcomes: {
      effect: effectOf(members, protocol.intervention?.analysis ?? { moderators: [], controls: [] }),
      abstinence,
      ratings: { rated: ratings.length, helped: ratings.filter(Boolean).length },
    },
  };
}
