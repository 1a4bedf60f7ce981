import { sql } from 'kysely';
import { z } from 'zod';
import { DAY } from '../../core/time.ts';
import { type Person, personFrom, phaseAt } from '../../store/participants.ts';
import { MESSAGE_ONLY } from '../../store/prompts.ts';
import { currentProtocol } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { PHASES } from '../../trial/phases.ts';

export const STAGES = [...PHASES, 'finished', 'withdrawn'] as const;
const SILENT_AFTER = 2 * DAY;

export const standing = z.object({
  participant: z.string(),
  phase: z.enum(STAGES),
  joined: z.number(),
  lastReport: z.number().nullable(),
  lastSensors: z.number().nullable(),
  /** What has not come for two days from someone still taking part. Sensors count once they have begun, or Sensor Logger is set up. */
  silent: z.array(z.enum(['reports', 'sensors'])),
  rejected: z.int(),
  /** What was wrong with Sensor Logger's last message. */
  sensorProblem: z.string().nullable(),
});

export interface Standing {
  person: Person;
  summary: z.output<typeof standing>;
  lastRejection: { received: number; reason: string } | undefined;
  /** Why their latest survey was not pushed, if it should have been. */
  unpushed: 'refused' | 'unsubscribed' | undefined;
}

/** One query, which makes a few look-ups in indexes for each person. */
function rowsOf(db: Db, study: string, only: string | undefined) {
  return db
    .selectFrom('participants')
    .leftJoin('loggers', 'loggers.participant', 'participants.id')
    .selectAll('participants')
    .select(['loggers.created as loggerCreated', 'last_problem'])
    .select((query) => {
      const isTheirs = sql<boolean>`participant = participants.id`;
      const latest = query
        .selectFrom('records')
        .where(isTheirs)
        .select(({ fn }) => fn.max('time').as('time'));
      const rejection = query
        .selectFrom('rejections')
        .where(isTheirs)
        .orderBy('received', 'desc')
        .orderBy('id', 'desc')
        .limit(1);
      return [
        latest.where('kind', '=', 'event').as('lastEvent'),
        latest.where('kind', '=', 'answers').as('lastAnswer'),
        query
          .selectFrom('chunks')
          .where(isTheirs)
          .select(({ fn }) => fn.max('time').as('time'))
          .as('lastSensors'),
        query
          .selectFrom('rejections')
          .where(isTheirs)
          .select(({ fn }) => fn.countAll().as('count'))
          .as('rejected'),
        rejection.select('received').as('rejectedAt'),
        rejection.select('reason').as('rejectedFor'),
        // A message's delivery would show that one was assigned.
        query
          .selectFrom('prompts')
          .where(isTheirs)
          .select('delivery')
          .where('survey', '!=', MESSAGE_ONLY)
          .where('delivery', '!=', 'missed')
          .orderBy('expires', 'desc')
          .orderBy('id', 'desc')
          .limit(1)
          .as('delivery'),
      ];
    })
    .where('study', '=', study)
    .$if(only !== undefined, (query) => query.where('participants.id', '=', only as string))
    .orderBy('participants.id')
    .execute();
}

/** Everyone's, or `only` one person's. */
export async function standingsOf(db: Db, study: string, now: number, only?: string): Promise<Standing[]> {
  const current = await currentProtocol(db, study);
  return (await rowsOf(db, study, only)).map((row) => {
    const person = personFrom(row, current);
    const { id, joined, withdrawn } = person;
    const { lastSensors, rejectedAt, delivery } = row;
    const reports = [row.lastEvent, row.lastAnswer].filter((time) => time !== null);
    const lastReport = reports.length > 0 ? Math.max(...reports) : null;
    const phase = withdrawn === null ? phaseAt(person, now) : undefined;
    const last = {
      reports: lastReport ?? joined,
      sensors: person.consent.kinds.includes('motion') ? (lastSensors ?? row.loggerCreated ?? now) : now,
    };
    const unpushed = row.push === null && delivery === 'in-app' ? 'unsubscribed' : undefined;
    return {
      person,
      summary: {
        participant: id,
        phase: phase ?? (withdrawn === null ? 'finished' : 'withdrawn'),
        joined,
        lastReport,
        lastSensors,
        silent: (['reports', 'sensors'] as const).filter((what) => phase && now - last[what] > SILENT_AFTER),
        rejected: Number(row.rejected),
        sensorProblem: row.last_problem,
      },
      lastRejection:
        rejectedAt === null ? undefined : { received: rejectedAt, reason: String(row.rejectedFor) },
      unpushed: delivery === 'refused' ? delivery : unpushed,
    };
  });
}
