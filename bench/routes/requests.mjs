// Every route, called as its users call it. Each `turn` takes other people, whose rows are not yet in memory.
import { randomUUID } from 'node:crypto';
import { isoTime, SECOND } from '../../dist/core/time.js';
import { protocolTemplate } from '../../dist/server/index.node.js';
import { newCode, newToken } from '../../dist/trial/codes.js';
import { MOMENT } from '../../e2e/support/answers.mjs';
import { signedPost } from '../large-forum.mjs';
import { END, idOf, STUDY, tokenOf } from '../large-study.mjs';
import { motionOf, recordOf } from '../live-trial.mjs';

export const LEFT_OUT = {
  'GET /api/me/models/{model}/{file}': 'it sends a file as it lies on the disk',
};

const OWN = '/api/studies/{study}';
const [PERSON, FORUM] = [`${OWN}/participants/{participant}`, `${OWN}/community`];
const READS = `/api/health /api/openapi.json /api/studies /api/staff /api/staff/me /api/staff/me/push /api/audit
  /api/audit/page /api/audit/page?words=absent ${OWN} ${OWN}/participants ${OWN}/protocol ${OWN}/protocol/{version}
  ${OWN}/today ${OWN}/roster ${PERSON} ${PERSON}/overview ${PERSON}/timeline ${OWN}/tables ${OWN}/models
  ${OWN}/models/{kind}/{version}/report ${OWN}/calibration ${OWN}/training ${OWN}/trial ${OWN}/trial/effects
  ${FORUM} ${FORUM}/sources ${FORUM}/support ${FORUM}/members ${FORUM}/members?search=member1 ${FORUM}/labels
  ${FORUM}/member?name=member0 ${FORUM}/recommendations?name=member0 ${FORUM}/recommendations?stage=first-days`;
const AMENDMENT = { amendment: 'For a benchmark' };
const burst = motionOf(20, 60);

async function reading({ call, person }) {
  const given = { participant: idOf(person), kind: 'posts', version: 1 };
  for (const path of READS.split(/\s+/)) await call(`GET ${path}`, given);
}

async function usingPhone({ call, person, now, subscription }) {
  const token = tokenOf(person);
  const { consent } = await call('GET /api/me', { token });
  await call('GET /api/me/summary', { token });
  await call('GET /api/me/data', { token });
  await call('PUT /api/me/consent', { token, body: consent });
  await call('PUT /api/me/push', { token, body: subscription });
  const records = [
    recordOf(now(), { kind: 'event', event: 'craving', level: 3 }),
    recordOf(now(), { kind: 'answers', survey: 'moment', protocolVersion: 1, answers: MOMENT }),
    burst(now()),
  ];
  await call('POST /api/me/records', { token, body: `{"sent":${now()},"records":[${records}]}` });
  const source = { platform: 'android', standardised: false };
  const { path } = await call('POST /api/me/sensor-logger', { token, body: source });
  const payload = Array.from({ length: 60 }, (_, ago) => ({
    ...{ name: 'totalacceleration', time: (now() - ago * SECOND) * 1e6 },
    values: { x: 0, y: 0, z: 9.8 },
  }));
  const message = { messageId: 0, sessionId: 'one', payload };
  await call('POST /api/sensor-logger/{token}', { token: path.split('/').at(-1), body: message });
  await call('DELETE /api/me/sensor-logger', { token });
  const keys = { recoveryCode: newCode(), deviceToken: newToken() };
  await call('POST /api/me/recovery-code', { token, body: { recoveryCode: keys.recoveryCode } });
  await call('POST /api/recover', { token: '', body: keys });
  await call('DELETE /api/me/device', { token: keys.deviceToken });
}

async function joining({ call }) {
  const [invitation] = (await call(`POST ${OWN}/invitations`, { body: { count: 100 } })).codes;
  const { protocol } = await call('POST /api/invitation', { token: '', body: { invitation } });
  const body = {
    ...{ invitation, deviceToken: newToken(), recoveryCode: newCode() },
    eligibility: Object.fromEntries(protocol.eligibility.map(({ id, must_be }) => [id, must_be])),
    consent: { version: protocol.consent.version, kinds: Object.keys(protocol.consent.kinds) },
    settings: { timezone: 'Europe/London', wakes: '07:00', sleeps: '23:00', quitDate: null },
  };
  const { participant } = await call('POST /api/join', { token: '', body });
  await call(`PUT ${FORUM}/member/link?name=member0`, { body: { participant } });
  await call(`DELETE ${FORUM}/member/link?name=member0`);
  await call('POST /api/me/withdraw', { token: body.deviceToken });
}

async function caring({ call, person }) {
  const participant = idOf(person);
  const entry = { kind: 'carbon_monoxide', at: isoTime(END).slice(0, 16), value: 4 };
  const { id: observation } = await call(`POST ${PERSON}/observations`, { participant, body: { entry } });
  const removal = { participant, observation, body: { reason: 'A slip' } };
  await call(`POST ${PERSON}/observations/{observation}/corrections`, removal);
  await call(`POST ${PERSON}/alerts/{alert}/acknowledge`, { participant: idOf(1), alert: 'low' });
}

async function signingIn({ call, turn, subscription }) {
  const [name, password, token] = [`Nurse ${turn}`, 'a long and unusual phrase', ''];
  const grants = (role) => [{ role, study: STUDY }];
  await call('POST /api/staff', { body: { name, grants: grants('analyst') } });
  await call('PUT /api/staff', { body: { name, grants: grants('coordinator') } });
  const secret = (await call('POST /api/staff/password-link', { body: { name } })).path.split('/').at(-1);
  await call('POST /api/staff/link', { token, body: { secret } });
  await call('PUT /api/staff/link', { token, body: { secret, password } });
  const headers = await call('POST /api/staff/session', { token, body: { name, password } });
  const change = { current: password, password: `${password}!` };
  const renewed = await call('PUT /api/staff/me/password', { token, headers, body: change });
  await call('DELETE /api/staff/session', { token, headers: renewed });
  await call('PUT /api/staff/me/push', { body: subscription });
  await call('POST /api/staff/me/push/stop', { body: [subscription.endpoint] });
}

async function moderating({ call, turn, now }) {
  const [{ post, wording }] = await call(`GET ${FORUM}/queue`);
  await call(`POST ${FORUM}/labels`, { body: { post, wording, status: 'quit' } });
  await call(`DELETE ${FORUM}/labels?post={post}`, { post });
  await call(`DELETE ${FORUM}/member/opt-in?name=member0`);
  await call(`PUT ${FORUM}/member/opt-in?name=member0`, { body: { how: 'By message' } });
  const { secret } = await call(`POST ${FORUM}/secret`);
  await call(`POST ${FORUM}/discourse`, { token: '', ...signedPost(1e7 + turn, secret, now()) });
  await call(`DELETE ${FORUM}/secret`);
}

async function exporting({ call }) {
  await call(`GET ${OWN}/tables/{table}`, { table: 'events' });
  await call(`GET ${OWN}/export`);
}

async function leaving({ call, person, other }) {
  await call(`POST ${PERSON}/recovery-code`, { participant: idOf(other) });
  await call(`POST ${PERSON}/withdraw`, { participant: idOf(other) });
  await call(`DELETE ${PERSON}`, { participant: idOf(other) });
  await call('DELETE /api/me', { token: tokenOf(person) });
  await call(`DELETE ${FORUM}/member?name=member0`);
}

async function changingModels({ call }) {
  const kind = 'risk';
  const body = { version: 1, unproven: true, ...AMENDMENT };
  await call(`POST ${OWN}/models/{kind}/activate`, { kind, body });
  await call(`POST ${OWN}/models/{kind}/rollback`, { kind, body: { from: 1, ...AMENDMENT } });
  await call(`DELETE ${OWN}/models/{kind}/{version}`, { kind, version: 1 });
  const { id: job } = await call(`POST ${OWN}/training`, { body: { kind } });
  await call(`POST ${OWN}/training/{job}/cancel`, { job });
}

async function changingStudy({ call, now }) {
  const upload = { import: randomUUID(), file: 'posts.csv' };
  const posts = `id,thread,author,time,text\nnew,new,member1,${isoTime(now())},Day three\n`;
  await call(`PUT ${FORUM}/imports/{import}/{file}`, { ...upload, body: posts });
  await call(`POST ${FORUM}/imports/{import}`, { ...upload, body: { format: 'table' } });
  await call('POST /api/studies', { body: { text: protocolTemplate('sensors') } });
  const text = (await call(`GET ${OWN}/protocol`)).text.replace(/^title: /m, 'title: New ');
  await call(`PUT ${OWN}/protocol`, { body: { text, basedOn: 1, ...AMENDMENT } });
  await call(`PUT ${OWN}/trial/stopped`, { body: { stopped: true } });
  await call(`POST ${OWN}/trial/lock`);
}

export const REPEATED = [reading, usingPhone, joining, caring, signingIn, moderating];
/** They take long or end what others need, and the last two set off work in the background. */
export const ONCE = [exporting, leaving, changingModels, changingStudy];
