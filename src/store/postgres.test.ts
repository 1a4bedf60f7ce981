import { PGlite } from '@electric-sql/pglite';
import { Kysely, PostgresDialect } from 'kysely';
import { expect, test } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { DAY } from '../core/time.ts';
import { accounts } from '../server/accounts/index.node.ts';
import { openSessions } from '../server/accounts/sessions.node.ts';
import { uploadRoutes } from '../server/ingest/uploads.node.ts';
import { joiningRoutes } from '../server/participant/joining.node.ts';
import { pushDue } from '../server/prompts/round.node.ts';
import { participantRoutes } from '../server/staff/participants.node.ts';
import { newCode, newToken } from '../trial/codes.ts';
import { readProtocol } from '../trial/read-protocol.ts';
import { SENSORS_PROTOCOL } from '../trial/templates/sensors.ts';
import { saveProtocol } from './amending.node.ts';
import { personText } from './export/writing.node.ts';
import { createInvitations } from './invitations.node.ts';
import { migrate } from './migrate.ts';
import { findPerson } from './participants.ts';

test('the migrations and the queries of a study also run on PostgreSQL', async () => {
  const postgres = new PGlite();
  const client = { query: (text, values) => postgres.query(text, values), release() {} };
  const db = new Kysely({
    dialect: new PostgresDialect({ pool: { connect: async () => client, end: () => postgres.close() } }),
  });
  const store = { db, folder: folderWith() };
  let now = Date.UTC(2025, 5, 2, 9);
  const services = { store, now: () => now, pusher: {}, log() {}, wake() {} };
  const handle = (routes, ending, call) =>
    routes.find(({ path }) => path.endsWith(ending)).handle({ ...services, arrived: now, ...call });

  await migrate(db, 'postgres');
  await saveProtocol(db, readProtocol(SENSORS_PROTOCOL, 'study.yaml'), { actor: 'Ada', now });
  const body = {
    invitation: (await createInvitations(db, 'sensors', 1, 'Ada', now))[0],
    deviceToken: newToken(),
    recoveryCode: newCode(),
    eligibility: { adult: true, smokes_daily: true, will_quit: true },
    consent: { version: 1, kinds: ['reports', 'motion'] },
    settings: { timezone: 'UTC', wakes: '07:00', sleeps: '23:00', quitDate: null },
  };
  const caller = await findPerson(db, (await handle(joiningRoutes, 'join', { body })).participant);
  const records = [
    { kind: 'event', event: 'smoke' },
    { kind: 'settings', changes: { sleeps: '22:00' } },
    {
      kind: 'motion',
      trigger: 'report',
      source: 'devicemotion',
      offsets: [0, 5],
      channels: { acc_z: [9.5, null] },
    },
  ].map((record) => ({ ...record, id: crypto.randomUUID(), time: now }));
  for (const _ of [1, 2]) await handle(uploadRoutes, 'records', { caller, body: { sent: now, records } });
  now += DAY;
  await pushDue(services);

  let text = '';
  for await (const piece of personText(store, caller)) text += piece;
  expect(JSON.parse(text).tables).toMatchObject({
    events: [{ time: '2025-06-02T09:00:00Z' }],
    sensors: [{ acc_z: 9.5 }, { acc_z: null, time: '2025-06-02T09:00:00.005Z' }],
    prompts: [{ due: '2025-06-02T21:00:00Z', delivery: 'missed' }],
  });
  const staff = { caller: { name: 'Ada' }, params: { study: 'sensors' } };
  expect(await handle(participantRoutes, 'participants', staff)).toMatchObject([
    { lastSensors: now - DAY, rejected: 0 },
  ]);

  const sender = {
    sessions: openSessions(store),
    request: new Request('http://localhost'),
    address: '',
    caller: { name: 'Ada' },
  };
  const asStaff = (method, path, call) =>
    accounts.routes
      .find((own) => own.method === method && own.path === `/api/${path}`)
      .handle({ ...services, ...sender, ...call });
  const { path } = await asStaff('post', 'staff', {
    body: { name: 'Cal', grants: [{ role: 'admin', study: null }] },
  });
  const signIn = { name: 'Cal', password: 'long enough to use' };
  await asStaff('put', 'staff/link', { body: { ...signIn, secret: path.split('/').at(-1) } });
  const [cookie] = (await asStaff('post', 'staff/session', { body: signIn })).headers.getSetCookie();
  expect(await sender.sessions.nameOf(new Request('http://localhost', { headers: { cookie } }))).toBe('Cal');
  expect(
    (await asStaff('get', 'audit/page', { query: { words: 'SIGN', after: `${now + 1}_` } })).entries,
  ).toMatchObject([{ actor: 'Cal' }]);
  expect((await asStaff('get', 'studies/{study}/protocol', staff)).history).toMatchObject([{ actor: 'Ada' }]);
  await db.deleteFrom('participants').execute();
  expect(await db.selectFrom('chunks').selectAll().execute()).toEqual([]);
  await db.destroy();
});
