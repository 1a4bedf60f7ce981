import { clamp } from '../../core/numbers.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { saveChunk } from '../../store/chunks.ts';
import { type Person, phaseAt } from '../../store/participants.ts';
import { planPrompts } from '../../store/planning.node.ts';
import { selectPrompt, updatePrompt } from '../../store/prompts.ts';
import { recordsOf, saveRecord } from '../../store/records.ts';
import type { Store } from '../../store/store.node.ts';
import { protocolOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { faultIn, GRACE } from '../../trial/answers.ts';
import { mayCollect } from '../../trial/consent.ts';
import { sinceMidnight } from '../../trial/schedule.ts';
import { preferencesAfter, quitDateFault } from '../../trial/settings.ts';
import type { PhoneRecord } from '../../trial/uploads.ts';
import { currentPerson } from '../participant/state.node.ts';
import { raiseAlerts } from '../support/alerts.node.ts';
import { decideSoon, noteOutcome, notePause, noteSupport } from '../support/intake.node.ts';
import { forgetSince } from '../support/recollection.node.ts';
import { keepPhoto } from './photos.node.ts';

/** Thrown before anything of the record is written. */
export class Rejection extends Error {}

export interface Intake {
  /** Its `db` is a transaction. */
  store: Store;
  person: Person;
  received: number;
  /** Whether the record's photo is already stored. */
  hasFile: boolean;
}

type Of<Kind> = Extract<PhoneRecord, { kind: Kind }>;

const MOST_AHEAD = 5 * MINUTE;

function reject(reason: string | undefined | false): void {
  if (reason) throw new Rejection(reason);
}

/** The last waking day may run past midnight. */
function isStudying(person: Person, time: number): boolean {
  return phaseAt(person, time - sinceMidnight(person.wakes)) !== undefined;
}

/** The earliest that a reading may be: since when the person has consented to motion without a break. */
export async function motionAllowedFrom(db: Db, { id }: Person): Promise<number> {
  const consents = await db
    .selectFrom('consents')
    .select(['time', 'kinds'])
    .where('participant', '=', id)
    .orderBy('time')
    .orderBy('id')
    .execute();
  const first = consents[consents.findLastIndex(({ kinds }) => !kinds.includes('motion')) + 1];
  return (first?.time ?? Infinity) - MOST_AHEAD;
}

/** A day's leeway before joining lets someone log that morning's cigarettes. */
export function timeFault(person: Person, time: number, received: number): string | undefined {
  if (time > received + MOST_AHEAD) return 'Its time is in the future.';
  if (time < person.joined - DAY) return 'Its time is from before joining.';
  return isStudying(person, time) ? undefined : 'Its time is after the study ended.';
}

/** Returns the prompt's trigger. */
async function answerPrompt(
  db: Db,
  person: Person,
  { id, time, survey, answers }: Of<'answers'>,
  name: string,
): Promise<string> {
  const prompt = await selectPrompt(db, { participant: person.id, id: name }).selectAll().executeTakeFirst();
  if (prompt?.survey !== survey) throw new Rejection('There was no such prompt.');
  reject(prompt.answer !== null && 'This prompt was already answered.');
  // A phone that was offline went by the times it had, and may have put the prompt off by its own reckoning.
  const late = GRACE + (prompt.postponed === null ? 0 : prompt.postpone_minutes * MINUTE);
  const isWithin = (due: number | null, expires: number | null): boolean =>
    time >= Number(due) - GRACE && time <= Number(expires) + late;
  const isInTime = isWithin(prompt.due, prompt.expires) || isWithin(prompt.former_due, prompt.former_expires);
  reject(!isInTime && (time < prompt.due ? 'This prompt was not yet due.' : 'This prompt had expired.'));
  await updatePrompt(db, prompt).set({ answer: id }).execute();
  if (prompt.decision !== null) await noteOutcome(db, person, prompt.decision, time, answers);
  return prompt.trigger;
}

async function acceptAnswers(
  record: Of<'answers'>,
  { store, person, received, hasFile }: Intake,
): Promise<string | undefined> {
  const { photo, ...own } = record;
  const isCurrent = own.protocolVersion === person.version;
  const asked = (isCurrent ? person : await protocolOf(store.db, person.study, own.protocolVersion))
    ?.protocol;
  const survey =
    own.survey === 'baseline'
      ? asked && { items: asked.baseline, photo: undefined }
      : asked?.surveys[own.survey];
  if (!survey?.items) throw new Rejection('The protocol had no such survey.');
  reject(faultIn(survey.items, own.answers));
  // Also where the answer turns out to be too late, since the app has said that the team is told.
  await raiseAlerts(store.db, person, own);
  const unprompted = own.survey === 'baseline' ? 'scheduled' : 'report';
  const trigger = own.prompt ? await answerPrompt(store.db, person, record, own.prompt) : unprompted;
  const stored = { ...own, received, trigger };
  await saveRecord(store.db, person.id, stored);
  await decideSoon(store.db, person, stored);
  return photo && survey.photo ? keepPhoto(store, person, own.id, photo, hasFile) : undefined;
}

async function acceptSettings(
  record: Of<'settings'>,
  { store: { db }, person, received }: Intake,
): Promise<void> {
  reject(quitDateFault(record.changes.quitDate, person.protocol, person.startDate));
  reject('quitDate' in record.changes && !isStudying(person, record.time) && 'The study has ended.');
  // The settings on joining come first, and no two share a time, so that their order is certain.
  const history = await recordsOf(db, person.id, 'settings');
  const taken = new Set(history.map((own) => own.time));
  let time = clamp(record.time, person.joined, received + MOST_AHEAD);
  while (taken.has(time)) time++;
  await saveRecord(db, person.id, { ...record, time, received, trigger: 'report' });
  const inOrder = [...history, { ...record, time }].sort((a, b) => a.time - b.time);
  const preferences = JSON.stringify(preferencesAfter(inOrder));
  await db.updateTable('participants').set({ preferences }).where('id', '=', person.id).execute();
  Object.assign(person, await currentPerson(db, person.id));
  await planPrompts(db, person, received);
}

/** Once, and only in time. Otherwise there is nothing to do, and nothing to complain of. */
async function postpone(db: Db, person: Person, { time, prompt: name }: Of<'postpone'>): Promise<void> {
  const prompt = await selectPrompt(db, { participant: person.id, id: name }).selectAll().executeTakeFirst();
  if (!prompt?.postpone_minutes || prompt.answer || prompt.postponed !== null || time > prompt.expires)
    return;
  const delay = prompt.postpone_minutes * MINUTE;
  const [postponed, expires] = [
    Math.max(time, prompt.due) + delay,
    Math.min(prompt.expires + delay, prompt.closes),
  ];
  // They saw it, even if no push had gone out.
  const delivery = prompt.delivery === null || prompt.delivery === 'missed' ? 'in-app' : prompt.delivery;
  await updatePrompt(db, prompt)
    .set({ postponed, expires, delivery, push_after: prompt.cancelled ? null : postponed })
    .execute();
}

/** Stores one new record, whose time is on the server's clock. It returns a remark if a part was dropped. */
export async function accept(record: PhoneRecord, intake: Intake): Promise<string | undefined> {
  const { store, person, received } = intake;
  if (record.kind !== 'settings' && record.kind !== 'undo') reject(timeFault(person, record.time, received));
  if (person.protocol.intervention && record.kind !== 'motion')
    await forgetSince(
      store.db,
      person.id,
      record.kind === 'undo' || record.kind === 'settings' ? 0 : received,
    );
  if (record.kind === 'answers') return acceptAnswers(record, intake);
  if (record.kind === 'settings') await acceptSettings(record, intake);
  else if (record.kind === 'motion') {
    reject(!mayCollect(person, 'motion') && 'There is no consent to motion data.');
    reject(
      record.time < (await motionAllowedFrom(store.db, person)) &&
        'It is from before consent to motion data.',
    );
    reject(
      Object.values(record.channels).some(({ length }) => length !== record.offsets.length) &&
        'Its channels differ in length.',
    );
    await saveChunk(store.db, person.id, record, received);
  } else {
    if (record.kind === 'postpone') await postpone(store.db, person, record);
    const stored = { ...record, received, trigger: 'report' };
    await saveRecord(store.db, person.id, stored);
    if (stored.kind === 'pause') await notePause(store.db, person, received);
    if (stored.kind === 'support') await noteSupport(store.db, person, stored);
  }
  return undefined;
}
