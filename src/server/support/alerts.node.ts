// Answers that the protocol marks as worrying.
import { DAY, MINUTE } from '../../core/time.ts';
import type { Person } from '../../store/participants.ts';
import type { Stored } from '../../store/records.ts';
import { type Grant, grantsOf, rankOf } from '../../store/staff.node.ts';
import type { Db, Rank, Tables } from '../../store/tables.ts';
import { alertsFor } from '../../trial/alerts.ts';
import type { Services } from '../route.ts';

/** `db` is the upload's transaction. */
export async function raiseAlerts(
  db: Db,
  person: Person,
  { id, time, survey, answers }: Pick<Stored<'answers'>, 'id' | 'time' | 'survey' | 'answers'>,
): Promise<void> {
  const rules = alertsFor(person.protocol, survey, answers);
  for (const item of new Set(rules.map((rule) => rule.item))) {
    const notify = new Set(rules.flatMap((rule) => (rule.item === item ? rule.notify : [])));
    await db
      .insertInto('alerts')
      .values({
        participant: person.id,
        id: `${id}/${item}`,
        study: person.study,
        time,
        survey,
        item,
        pushed: 0,
        answer: JSON.stringify(answers[item]),
        notify: JSON.stringify([...notify]),
      })
      .onConflict((on) => on.doNothing())
      .execute();
  }
}

const RETRY_AFTER = 5 * MINUTE;

/**
 * An alert is tried until it reaches a device or is acknowledged: for this, twice is better than never.
 * `failed` holds when each device last did.
 */
export async function pushAlerts(
  { store: { db }, pusher, log, now }: Services,
  failed: Map<string, number>,
): Promise<void> {
  const waiting = await db
    .selectFrom('alerts')
    .selectAll()
    .where('pushed', '=', 0)
    .where('acknowledged', 'is', null)
    .execute();
  if (waiting.length === 0) return;
  const devices = await db.selectFrom('staff_push').selectAll().execute();
  const grants = new Map<string, Grant[]>();
  for (const { name } of devices) grants.set(name, await grantsOf(db, name));
  const recipients = ({ study, notify }: Tables['alerts']): typeof devices => {
    const rankIn = (name: string): Rank | undefined => rankOf(grants.get(name) ?? [], study);
    const named = devices.filter(({ name }) => rankIn(name) && JSON.parse(notify).includes(name));
    // A misspelt name, or someone who has left, must not leave it unseen.
    return named.length > 0 ? named : devices.filter(({ name }) => (rankIn(name) ?? 'analyst') !== 'analyst');
  };
  const reached = new Set<Tables['staff_push']>();
  for (const device of new Set(waiting.flatMap(recipients))) {
    const { endpoint, subscription } = device;
    if (now() - (failed.get(endpoint) ?? 0) < RETRY_AFTER) continue;
    const outcome = await pusher.send(JSON.parse(subscription), { alert: true }, DAY);
    log('push', { to: 'staff', outcome });
    if (outcome === 'pushed') reached.add(device);
    else failed.set(endpoint, now());
    if (outcome === 'gone') await db.deleteFrom('staff_push').where('endpoint', '=', endpoint).execute();
  }
  for (const { participant, id } of waiting.filter((own) =>
    recipients(own).some((device) => reached.has(device)),
  ))
    await db
      .updateTable('alerts')
      .set({ pushed: 1 })
      .where('participant', '=', participant)
      .where('id', '=', id)
      .execute();
}
