import { z } from 'zod';
import { protocolsOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { auditCall, ONE_PERSON, subjectOf } from './subject.node.ts';
import { answerText } from './wording.ts';

export const alertView = z.object({
  participant: z.string(),
  id: z.string(),
  time: z.number(),
  question: z.string(),
  answer: z.string(),
  /** The staff whom the protocol names. */
  notify: z.array(z.string()),
  acknowledged: z.number().nullable(),
  acknowledgedBy: z.string().nullable(),
});
export type AlertView = z.output<typeof alertView>;

/** The study's open ones, or all of one person's. The oldest comes first. */
export async function alertsOf(db: Db, study: string, participant?: string): Promise<AlertView[]> {
  const all = db.selectFrom('alerts').selectAll().orderBy('time').orderBy('id');
  const wanted = participant
    ? all.where('participant', '=', participant)
    : all.where('study', '=', study).where('acknowledged', 'is', null);
  const protocols = (await protocolsOf(db, study)).reverse();
  return (await wanted.execute()).map((row) => {
    const { participant, id, time, survey, acknowledged } = row;
    const item = protocols
      .flatMap(({ baseline, surveys }) => (survey === 'baseline' ? baseline : (surveys[survey]?.items ?? [])))
      .find((own) => own.id === row.item);
    return {
      participant,
      id,
      time,
      acknowledged,
      acknowledgedBy: row.acknowledged_by,
      question: item?.question ?? row.item,
      answer: answerText(item, JSON.parse(row.answer)),
      notify: JSON.parse(row.notify),
    };
  });
}

export const acknowledgeRoute = route({
  method: 'post',
  path: `${ONE_PERSON}/alerts/{alert}/acknowledge`,
  summary: 'Say that an alert has been dealt with. The first to do so stays on record. Audited',
  access: 'coordinator',
  handle: (call) =>
    call.store.db.transaction().execute(async (db) => {
      const [{ id: participant }, id] = [await subjectOf(call, db), call.params.alert];
      const found = await db
        .selectFrom('alerts')
        .select('acknowledged')
        .where('participant', '=', participant)
        .where('id', '=', id)
        .executeTakeFirst();
      if (!found) throw new Refusal('not-found', 'There is no such alert.');
      if (found.acknowledged !== null) return;
      await db
        .updateTable('alerts')
        .set({ acknowledged: call.now(), acknowledged_by: call.caller.name })
        .where('participant', '=', participant)
        .where('id', '=', id)
        .execute();
      await auditCall(call, 'acknowledge alert', db);
    }),
});
