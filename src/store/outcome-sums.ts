// The logged risk against the outcome that followed. It never reads the assignment, so it cannot unblind.
import { sql } from 'kysely';
import type { Db } from './tables.ts';

/** Sums over people, each of whom has `n` outcomes that add up to `y`. */
export interface OutcomeSums {
  model: string;
  /** The risk in twentieths, to the nearest, or null for all of the model's. */
  band: number | null;
  people: number;
  risk: number;
  n: number;
  y: number;
  nn: number;
  ny: number;
  yy: number;
}

const SUMS = sql`count(*) as people, sum(risk) as risk, sum(n) as n, sum(y) as y,
  sum(n * n) as nn, sum(n * y) as ny, sum(y * y) as yy`;

/**
 * It reads only the index `decisions_with_outcomes`, whose expression this must repeat. Without the nudge,
 * PostgreSQL would round a half to even.
 */
export async function outcomeSums(db: Db, study: string, protocolVersions: number[]): Promise<OutcomeSums[]> {
  const { rows } = await sql<OutcomeSums>`
    with banded as materialized (
      select model, round(risk * 20 + 1e-9) as band, participant,
        cast(count(*) as double precision) as n, sum(outcome) as y, sum(risk) as risk
      from decisions
      where study = ${study} and outcome is not null and model is not null
        and protocol_version in (${sql.join(protocolVersions)})
      group by model, round(risk * 20 + 1e-9), participant
    ), whole as (
      select model, sum(n) as n, sum(y) as y, sum(risk) as risk from banded group by model, participant
    )
    select model, band, ${SUMS} from banded group by model, band
    union all select model, null, ${SUMS} from whole group by model
    order by model, band nulls first`.execute(db);
  return rows;
}
