import { MINUTE } from '../../core/time.ts';
import { forUpload } from '../../store/grouping.node.ts';
import type { Db } from '../../store/tables.ts';
import { mayCollect } from '../../trial/consent.ts';
import { type Receipt, receipt, record, upload } from '../../trial/uploads.ts';
import { activePerson } from '../participant/state.node.ts';
import { firstIssue, Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { accept, Rejection } from './accept.node.ts';
import { dropUnkept, storeFile } from './photos.node.ts';

export const UPLOAD_BYTES = 8e6;
/** Less than this is taken for the time that the request spent on its way. */
const CLOCK_TOLERANCE = 2 * MINUTE;

async function isKnown(db: Db, participant: string, id: string): Promise<boolean> {
  const inTable = (table: 'records' | 'chunks') =>
    db.selectFrom(table).select('id').where('participant', '=', participant).where('id', '=', id);
  return Boolean(await inTable('records').unionAll(inTable('chunks')).executeTakeFirst());
}

/** So that staff can see a phone in trouble. The record itself stays on the phone. */
async function noteRejection(
  db: Db,
  participant: string,
  id: string,
  received: number,
  reason: string,
): Promise<void> {
  await db
    .insertInto('rejections')
    .values({ participant, id, received, reason })
    .onConflict((on) => on.doNothing())
    .execute();
}

export const uploadRoutes = [
  route({
    method: 'post',
    path: '/api/me/records',
    summary: 'Store records (the schema Record). A repeat is accepted and changes nothing',
    access: 'participant',
    body: upload,
    bytes: UPLOAD_BYTES,
    returns: receipt,
    async handle({ store, caller, body: { sent, records }, now, arrived, wake, meter }) {
      const received = now();
      const shift = Math.abs(arrived - sent) > CLOCK_TOLERANCE ? arrived - sent : 0;
      const parsed = records.map((own) => record.safeParse(own));
      const lastPause = parsed.findLast(({ data }) => data?.kind === 'pause')?.data;
      // The clock may have been put back since, and the person still wants quiet, or wants it ended.
      if (lastPause) lastPause.time = Math.min(lastPause.time, received - shift);
      const files = new Set<string>();
      for (const { data } of parsed) {
        const jpeg = data?.kind === 'answers' && mayCollect(caller, 'photos') && data.photo?.jpeg;
        if (!jpeg || files.has(data.id) || (await isKnown(store.db, caller.id, data.id))) continue;
        if (await storeFile(store, caller, data.id, jpeg)) files.add(data.id);
      }
      const answer = await forUpload(store.db, caller.id, async (db) => {
        const person = await activePerson(db, caller.id, caller);
        const result: Receipt = { accepted: [], rejected: [] };
        for (const [index, { data, error }] of parsed.entries()) {
          const { id: given } = Object(records[index]);
          const id = typeof given === 'string' ? given.slice(0, 80) : '';
          try {
            if (error) throw new Rejection(firstIssue(error));
            const intake = { store: { ...store, db }, person, received, hasFile: files.has(id) };
            const remark =
              !(await isKnown(db, person.id, id)) &&
              (await accept({ ...data, time: data.time + shift }, intake));
            if (remark) await noteRejection(db, person.id, id, received, remark);
            result.accepted.push(id);
          } catch (failure) {
            if (!(failure instanceof Rejection)) throw failure;
            await noteRejection(db, person.id, id, received, failure.message);
            result.rejected.push({ id, reason: failure.message });
          }
        }
        return result;
      }).catch(async (error: unknown) => {
        // After any other failure the phone sends them again, and another request may be about to keep them.
        if (error instanceof Refusal) await dropUnkept(store, caller, files);
        throw error;
      });
      await dropUnkept(store, caller, files);
      meter.records(answer.accepted.length, answer.rejected.length);
      const surveys = parsed.flatMap(({ data }) => (data?.kind === 'answers' ? data.survey : []));
      const { intervention, alerts } = caller.protocol;
      if (intervention?.decision_points.after_surveys.some((own) => surveys.includes(own))) wake('decisions');
      if (alerts?.some(({ survey }) => surveys.includes(survey))) wake('alerts');
      return answer;
    },
  }),
];
