import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { DAY, HOUR } from '../src/core/time.ts';
import { demoLink, passwordLink, protocolTemplate, serve } from '../src/server/index.node.ts';
import { withStore } from '../src/store/store.node.ts';
import { updateTrial } from '../src/store/trials.node.ts';
import { unlit } from './support/cli.ts';
import { folderWith, ROOT } from './support/files.ts';
import { PUSH_KEYS } from './support/push.mjs';
import { inDatabase, startStudy } from './support/server.ts';
import { DEFAULT_BACKEND } from './support/services.ts';

const PASSWORD = 'correct horse battery';
const secretOf = (link) => link.split('/').at(-1);
const cookieOf = ({ headers }) => headers.getSetCookie()[0].split(';')[0];
let server, root;

const as = (cookie, route, body, headers) => server.call(route, undefined, body, { cookie, ...headers });
const statusOf = async (...call) => (await as(...call)).status;
const redeem = (link, more) =>
  as('', 'PUT /api/staff/link', { secret: secretOf(link), password: PASSWORD, ...more });
const signIn = (name, password, headers) => as('', 'POST /api/staff/session', { name, password }, headers);
async function colleague(name, role = 'coordinator') {
  const { body } = await as(root, 'POST /api/staff', {
    name,
    grants: [{ role, study: role === 'admin' ? null : 'sensors' }],
  });
  return cookieOf(await redeem(body.path));
}
async function later(milliseconds, look) {
  vi.setSystemTime(Date.now() + milliseconds);
  return look().finally(vi.useRealTimers);
}
async function mock(answer) {
  const paths = [];
  const http = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(answer).end();
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => http.close());
  return { paths, url: `http://127.0.0.1:${http.address().port}` };
}

beforeAll(async () => {
  server = await startStudy({ pushOrigins: ['https://push.invalid'] });
  await server.save(server.yaml.replace('id: sensors', 'id: other'));
});
afterAll(() => server.close());

test('only the printed link makes the first admin, once, and their token goes on working', async () => {
  const token = await server.staff('Root', 'admin');
  expect((await redeem('guess', { name: 'Eve' })).status).toBe(404);
  expect((await redeem(server.setUpLink, { name: 'Root', password: 'short' })).status).toBe(400);
  expect((await redeem(server.setUpLink, { name: 'command line' })).status).toBe(400);
  const race = await Promise.all([1, 2].map(() => redeem(server.setUpLink, { name: 'Root' })));
  expect(race.map(({ status }) => status).sort()).toEqual([204, 404]);
  root = cookieOf(race.find(({ status }) => status === 204));
  expect((await as(root, 'GET /api/staff/me')).body).toMatchObject({ name: 'Root', isAdmin: true });
  expect((await server.call('GET /api/audit', token)).status).toBe(200);
});

test.runIf(DEFAULT_BACKEND === 'sqlite')('what is on disk or in the log signs nobody in', async () => {
  const link = await passwordLink('Root', { data: server.data });
  // Read by another process, since closing the file here would drop the server's locks.
  const files = await promisify(execFile)('cat', ['unlit.db', 'unlit.db-wal'], {
    cwd: server.data,
    maxBuffer: 1e8,
  });
  const written = files.stdout + JSON.stringify(server.logs);
  const [name, value] = decodeURIComponent(root).split(/=(.*)/);
  const [token, signature] = value.split('.');
  expect(written).toContain(token);
  for (const secret of [PASSWORD, secretOf(link), secretOf(server.setUpLink), signature])
    expect(written).not.toContain(secret);
  expect(await statusOf(`${name}=${token}`, 'GET /api/staff/me')).toBe(401);

  // A second server has everything that a reader of the folder has.
  const copy = await serve({ data: server.data, port: 0, onLog() {} });
  onTestFinished(copy.close);
  expect((await fetch(`${copy.url}/api/staff/me`, { headers: { cookie: root } })).status).toBe(401);
  expect(copy.setUpLink).toBeUndefined();
});

test('the cookie is hidden from scripts and other sites, secure behind a proxy, and ends', async () => {
  const [plain, proxied] = [
    await signIn(' root ', PASSWORD),
    await signIn('Root', PASSWORD, { 'x-forwarded-proto': 'https' }),
  ];
  expect(plain.headers.get('set-cookie')).toMatch(/; Path=\/api; HttpOnly; SameSite=Strict$/);
  expect(proxied.headers.get('set-cookie')).toMatch(/; Secure$/);
  for (const headers of [
    { 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await statusOf(root, 'POST /api/studies/sensors/invitations', { count: 1 }, headers)).toBe(403);
    expect((await signIn('Root', PASSWORD, headers)).status).toBe(403);
  }
  expect(await statusOf(root, 'GET /api/staff/me', undefined, { origin: server.url })).toBe(200);
  expect(await statusOf(root, 'GET /api/me')).toBe(401);
  await as(cookieOf(plain), 'DELETE /api/staff/session');
  expect(await statusOf(cookieOf(plain), 'GET /api/staff/me')).toBe(401);
  const visit = () => statusOf(cookieOf(proxied), 'GET /api/staff/me');
  expect([await later(11 * HOUR, visit), await later(13 * HOUR, visit)]).toEqual([200, 401]);
});

test('guesses are limited, even all at once, and do not lock the owner out', async () => {
  const from = { 'x-forwarded-for': 'one' };
  const guesses = await Promise.all(Array.from({ length: 12 }, () => signIn('Root', 'wrong', from)));
  expect(guesses.filter(({ status }) => status === 429)).toHaveLength(2);
  const { status, headers } = await signIn('Root', PASSWORD, from);
  expect([status, Math.round(headers.get('retry-after') / 300)]).toEqual([429, 3]);
  expect((await signIn('Root', PASSWORD)).status).toBe(204);
  expect((await signIn('Nobody', PASSWORD)).body).toEqual(guesses.find(({ status }) => status === 400).body);
});

test('a new password, by choice or by the command’s link, ends the other sessions', async () => {
  const first = await colleague('Cal');
  const change = (current) =>
    as(first, 'PUT /api/staff/me/password', { current, password: `${PASSWORD} staple` });
  expect((await change('wrong')).status).toBe(400);
  const second = cookieOf(await change(PASSWORD));
  expect([await statusOf(first, 'GET /api/staff/me'), await statusOf(second, 'GET /api/staff/me')]).toEqual([
    401, 200,
  ]);

  const link = (await unlit('password', 'Cal', '--data', server.data)).stdout.trim();
  expect((await later(4 * DAY, () => redeem(link))).status).toBe(404);
  const third = cookieOf(await redeem(link, { name: 'Root' }));
  expect(await statusOf(second, 'GET /api/staff/me')).toBe(401);
  expect((await as(third, 'GET /api/staff/me')).body).toMatchObject({
    name: 'Cal',
    studies: [{ id: 'sensors' }],
  });
  expect(await statusOf(third, 'GET /api/studies/other')).toBe(403);
  expect(await statusOf(root, 'POST /api/staff', { name: 'CAL', grants: [{ role: 'admin' }] })).toBe(400);
});

test('an admin is unblinded only where named so, and cannot end their own role', async () => {
  const unblinded = () =>
    Promise.all(
      ['sensors', 'other'].map(async (id) => (await as(root, `GET /api/studies/${id}`)).body.unblinded),
    );
  const give = (...grants) => statusOf(root, 'PUT /api/staff', { name: 'Root', grants });
  expect(await unblinded()).toEqual([false, false]);
  await server.staff('Root', 'unblinded', 'other');
  expect(await unblinded()).toEqual([false, true]);
  await give({ role: 'admin' }, { role: 'unblinded', study: 'sensors' });
  expect(await unblinded()).toEqual([true, false]);
  expect(
    (await as(root, 'GET /api/audit/page?words=UNBLINDED&actor=Root')).body.entries
      .map(({ action }) => action)
      .sort(),
  ).toEqual(['give Root the role unblinded', 'take the role unblinded from Root']);
  expect([await give(), await give({ role: 'admin' }, { role: 'coordinator' })]).toEqual([409, 400]);
});

test('ending access ends the password, the alerts and the links that the person made', async () => {
  const leaver = await colleague('Lee', 'admin');
  const { path } = (await as(leaver, 'POST /api/staff/password-link', { name: 'Root' })).body;
  const subscribe = (endpoint) => statusOf(leaver, 'PUT /api/staff/me/push', { endpoint, keys: PUSH_KEYS });
  expect([await subscribe('https://other.invalid/1'), await subscribe('https://push.invalid/1')]).toEqual([
    400, 204,
  ]);
  const devices = () => inDatabase(server, (db) => db.selectFrom('staff_push').select('name').execute());
  expect(await devices()).toEqual([{ name: 'Lee' }]);
  await server.staff('Lee', 'none');
  expect(await devices()).toEqual([]);
  await server.staff('Lee', 'analyst', 'sensors');
  expect([
    await statusOf(leaver, 'GET /api/staff/me'),
    (await signIn('Lee', PASSWORD)).status,
    (await redeem(path)).status,
  ]).toEqual([401, 400, 404]);
});

test('a link with no password works only while every study is simulated', async () => {
  const roles = [{ role: 'admin' }, { role: 'unblinded', study: 'sensors' }];
  await expect(demoLink('Guest', { data: server.data, roles })).rejects.toThrow('all simulated');
  expect((await as(root, 'GET /api/staff')).body.map(({ name }) => name)).not.toContain('Guest');
  const demo = await startStudy({ change: (text) => `simulated: true\n${text}` });
  onTestFinished(demo.close);
  const secret = secretOf(await demoLink('Guest', { data: demo.data, roles }));
  const open = () => demo.call('PUT /api/staff/link', undefined, { secret });
  await open();
  const { body } = await demo.call('GET /api/studies/sensors', undefined, undefined, {
    cookie: cookieOf(await open()),
  });
  expect(body).toMatchObject({ role: 'admin', unblinded: true });
  await expect(demo.save(server.yaml.replace('id: sensors', 'id: real'))).rejects.toThrow('only simulated');
  await withStore(demo.data, ({ db }) => db.updateTable('protocols').set({ body: '{}' }).execute());
  expect((await open()).status).toBe(404);
});

test('a protocol keeps its comments, and refuses a stale edit, another id and an unexplained amendment', async () => {
  const route = '/api/studies/sensors/protocol';
  const save = (text, more) => as(root, `PUT ${route}`, { text, basedOn: 1, ...more });
  const edited = server.yaml.replace(/^title: .*/m, 'title: New # kept');
  await inDatabase(server, (db) => updateTrial(db, 'sensors', { frozen: 1 }));
  expect((await save(edited)).body.message).toMatch(/Give the reason for this amendment, in/);
  expect((await save(edited.replace('id: sensors', 'id: other'))).status).toBe(400);
  expect((await save('title: *nothing')).status).toBe(400);
  expect((await save(edited, { amendment: 'A typo' })).body.version).toBe(2);
  expect((await save(server.yaml, { amendment: 'Late' })).status).toBe(409);
  expect(await statusOf(root, 'POST /api/studies', { text: edited })).toBe(409);
  expect((await as(root, `GET ${route}`)).body).toMatchObject({
    text: edited,
    history: [
      { version: 2, actor: 'Root', reason: 'A typo' },
      { version: 1, actor: 'command line', reason: null },
    ],
  });
  // As for a study saved before texts were kept.
  await inDatabase(server, (db) => db.deleteFrom('protocol_texts').execute());
  expect((await save((await as(root, `GET ${route}`)).body.text, { basedOn: 2 })).body.changed).toBe(false);
});

test('a photo study is saved with its image model, or not at all', async () => {
  const hub = await mock(503);
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('UNLIT_CACHE', folderWith());
  onTestFinished(vi.unstubAllEnvs);
  const { body } = await as(root, 'POST /api/studies', { text: protocolTemplate('photos') });
  expect(body.message).toMatch(/^Nothing was saved.*could not be downloaded \(the hub answered 503\)/);
  expect(await statusOf(root, 'GET /api/studies/photos')).toBe(404);
  cpSync(server.backbone, join(process.env.UNLIT_CACHE, 'models/google/mobilenet_v2_1.0_224'), {
    recursive: true,
  });
  expect(await statusOf(root, 'POST /api/studies', { text: protocolTemplate('photos') })).toBe(200);
  expect((await server.join({ study: 'photos' })).state.models.backbone).toBeTruthy();
});

test('pages of the audit log hold each entry once, through ties in time', async () => {
  const rows = Array.from({ length: 130 }, (_, i) => ({
    id: randomUUID(),
    time: i % 3,
    actor: 'Pat',
    action: `${i}${i % 2 ? '%' : ''}`,
  }));
  await inDatabase(server, (db) => db.insertInto('audit').values(rows).execute());
  async function all(query, after = '') {
    const { entries, next } = (await as(root, `GET /api/audit/page?actor=Pat&${query}${after}`)).body;
    return [...entries.map(({ action }) => action), ...(next ? await all(query, `&after=${next}`) : [])];
  }
  const expected = (keep) =>
    rows
      .filter(keep)
      .map(({ action }) => action)
      .sort();
  expect((await all('until=2')).sort()).toEqual(expected(({ time }) => time < 2));
  expect(await all('study=sensors')).toEqual([]);
  expect((await all('words=%25')).sort()).toEqual(expected(({ action }) => action.endsWith('%')));
});

test('a search for words looks through part of a long log at a time, and still reaches its start', async () => {
  await inDatabase(server, (db) =>
    sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < 50100)
      insert into audit select i, i, 'Max', case i when 7 then 'needle' else 'hay' end, null, null from n`.execute(
      db,
    ),
  );
  const search = async (more) => (await as(root, `GET /api/audit/page?actor=Max&words=needle${more}`)).body;
  const first = await search('');
  expect(first.entries).toEqual([]);
  expect(await search(`&after=${first.next}`)).toMatchObject({ entries: [{ time: 7 }], next: null });
});

test('the auth library reports to nobody, even when the environment tells it to', async () => {
  const collector = await mock(200);
  const env = { BETTER_AUTH_TELEMETRY: '1', BETTER_AUTH_TELEMETRY_ENDPOINT: `${collector.url}/` };
  // Unlit's own, then the library as it comes, which shows that the collector would have heard.
  const script = `
    await (await import('./dist/server/accounts/auth.node.js')).createAuth({}, 'x', 'key').$context;
    Object.assign(process.env, ${JSON.stringify({ ...env, BETTER_AUTH_TELEMETRY_ENDPOINT: `${collector.url}/control` })});
    await (await import('better-auth')).betterAuth({ baseURL: 'http://localhost' }).$context;`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT, env });
  expect(collector.paths).toEqual(['/control']);
});
