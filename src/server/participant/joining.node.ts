import { randomInt, randomUUID } from 'node:crypto';
import { isoDate } from '../../core/time.ts';
import { alongside, locking } from '../../store/locking.ts';
import { saveRecord } from '../../store/records.ts';
import { codeHash, hashOf } from '../../store/secrets.node.ts';
import { currentProtocol } from '../../store/studies.ts';
import type { Db, Tables } from '../../store/tables.ts';
import { newCode } from '../../trial/codes.ts';
import { clockOf, preferencesAfter, quitDateFault, quitDateOf } from '../../trial/settings.ts';
import {
  invitationOffer,
  invitationRequest,
  type JoinRequest,
  joinRequest,
  participantState,
  recoverRequest,
} from '../contract.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { checkedConsent, recordConsent } from './consent.node.ts';
import { stateOf } from './state.node.ts';

function used(): Refusal {
  return new Refusal(
    'invitation-used',
    'This invitation has been used. If that was you, enter your recovery code or ask the study team for a new one.',
  );
}

async function invitationFor(db: Db, code: string): Promise<Tables['invitations']> {
  const named = db
    .selectFrom('invitations')
    .selectAll()
    .where('hash', '=', codeHash(code) ?? '');
  const found = await locking(db, named).executeTakeFirst();
  if (!found) throw new Refusal('not-found', 'This invitation is not known. Check the code.');
  return found;
}

async function ownerOf(db: Db, recoveryCode: string): Promise<string | undefined> {
  return (
    await db
      .selectFrom('participants')
      .select('id')
      .where('recovery_hash', '=', codeHash(recoveryCode) ?? '')
      .executeTakeFirst()
  )?.id;
}

/** The hash of a recovery code that a phone made, which must be well formed and nobody else's. */
export async function freshRecoveryHash(db: Db, code: string, participant?: string): Promise<string> {
  const [hash, owner] = [codeHash(code), await ownerOf(db, code)];
  if (!hash || (owner && owner !== participant))
    throw new Refusal('bad-request', 'Make a new recovery code of 20 base-32 digits.');
  return hash;
}

async function addDevice(db: Db, participant: string, token: string, created: number): Promise<void> {
  const hash = hashOf(token);
  const known = await db
    .selectFrom('devices')
    .select('participant')
    .where('hash', '=', hash)
    .executeTakeFirst();
  // Its outbox would otherwise go to another person's record.
  if (known && known.participant !== participant)
    throw new Refusal('bad-request', 'This device belongs to another participant.');
  if (!known) await db.insertInto('devices').values({ hash, participant, created }).execute();
}

async function enrol(
  db: Db,
  { study, hash }: Tables['invitations'],
  request: JoinRequest,
  now: number,
): Promise<string> {
  const { protocol } = await currentProtocol(db, study);
  if (protocol.eligibility.some(({ id, must_be }) => request.eligibility[id] !== must_be))
    throw new Refusal('not-eligible', 'This study is not open to you. Nothing that you entered was kept.');
  const consent = checkedConsent(request.consent, protocol);
  const startDate = isoDate(clockOf({ zones: [[now, request.settings.timezone]] }).day(now));
  const changes = {
    ...request.settings,
    quitDate: quitDateOf(request.settings.quitDate, protocol, startDate),
    prompts: true,
  };
  const fault = quitDateFault(changes.quitDate, protocol, startDate);
  if (fault) throw new Refusal('bad-request', fault);
  const id = `p${newCode(9).toLowerCase()}`;
  await db
    .insertInto('participants')
    .values({
      id,
      study,
      joined: now,
      start_date: startDate,
      seed: randomInt(2 ** 31),
      consent: JSON.stringify(consent),
      preferences: JSON.stringify(preferencesAfter([{ time: now, changes }])),
      recovery_hash: await freshRecoveryHash(db, request.recoveryCode),
      planned: 0,
    })
    .execute();
  await recordConsent(db, id, consent, now);
  const first = {
    id: randomUUID(),
    kind: 'settings',
    time: now,
    received: now,
    trigger: 'report',
    changes,
  } as const;
  await saveRecord(db, id, first);
  await db.updateTable('invitations').set({ participant: id }).where('hash', '=', hash).execute();
  return id;
}

export const joiningRoutes = [
  route({
    method: 'post',
    path: '/api/invitation',
    summary: 'The study that an unused invitation is for',
    access: 'public',
    body: invitationRequest,
    returns: invitationOffer,
    async handle({ store: { db }, body, now }) {
      const { study, participant } = await invitationFor(db, body.invitation);
      if (participant) throw used();
      const { protocol, version } = await currentProtocol(db, study);
      return { protocol, protocolVersion: version, now: now() };
    },
  }),
  route({
    method: 'post',
    path: '/api/join',
    summary: 'Enrol. The same request again enrols nobody twice',
    access: 'public',
    body: joinRequest,
    returns: participantState,
    async handle(call) {
      const { store, body, now } = call;
      const id = await alongside(store.db, async (db) => {
        const invitation = await invitationFor(db, body.invitation);
        if (invitation.participant && invitation.participant !== (await ownerOf(db, body.recoveryCode)))
          throw used();
        const participant = invitation.participant ?? (await enrol(db, invitation, body, now()));
        await addDevice(db, participant, body.deviceToken, now());
        return participant;
      });
      return stateOf(call, id);
    },
  }),
  route({
    method: 'post',
    path: '/api/recover',
    summary: 'Add a device, by the recovery code',
    access: 'public',
    body: recoverRequest,
    returns: participantState,
    async handle(call) {
      const { store, body, now } = call;
      const id = await alongside(store.db, async (db) => {
        const participant = await ownerOf(db, body.recoveryCode);
        if (!participant)
          throw new Refusal(
            'not-found',
            'This recovery code is not known. Check it, or ask the study team for a new one.',
          );
        await addDevice(db, participant, body.deviceToken, now());
        return participant;
      });
      return stateOf(call, id);
    },
  }),
];
