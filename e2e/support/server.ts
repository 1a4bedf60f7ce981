import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as library from '../../src/server/index.node.ts';
import { withStore } from '../../src/store/store.node.ts';
import { newCode, newToken } from '../../src/trial/codes.ts';
import { tinyBackbone } from './backbone.ts';
import { atFileEnd, folderWith } from './files.ts';
import { DEFAULT_BACKEND, onPostgres } from './services.ts';

/** A running server with one study. Its clock keeps real time, plus whatever a test adds. */
export async function startStudy({
  template = 'sensors',
  change = (text) => text,
  backbone = tinyBackbone(),
  backend = DEFAULT_BACKEND,
  // A `database` or `objects` of the test's own.
  services = {},
  ...options
} = {}) {
  const data = join(folderWith(), 'data');
  const location = backend === 'postgres' ? await onPostgres(data, services) : { data };
  const save = (text, more) =>
    library.saveStudy(join(folderWith({ 'study.yaml': text }), 'study.yaml'), { data, ...more });
  const yaml = change(library.protocolTemplate(template));
  const { id: study } = await save(yaml, template === 'photos' ? { backbone } : {});
  let offset = 0;
  const clock = {
    now: () => Date.now() + offset,
    set: (instant) => {
      offset = instant - Date.now();
    },
    advance: (milliseconds) => {
      offset += milliseconds;
    },
  };
  const logs = [];
  const { url, metricsUrl, setUpLink, tick, close } = await library.serve({
    data,
    port: 0,
    now: clock.now,
    onLog: (entry) => logs.push(entry),
    ...options,
  });

  atFileEnd(close);

  /** `route` is like "POST /api/join". */
  async function call(route, token, body, headers) {
    const [method, path] = route.split(' ');
    const response = await fetch(url + path, {
      method,
      // Each from an address of its own, or a test's many strangers would share one limit.
      headers: {
        'x-forwarded-for': randomUUID(),
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /^application\/json(;|$)/.test(response.headers.get('content-type'));
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  const invite = async (id = study) => (await library.invite({ data, study: id }))[0].split('=')[1];

  async function joinStudy({ study: id, settings, ...overrides } = {}) {
    const invitation = await invite(id);
    const { protocol } = (await call('POST /api/invitation', undefined, { invitation })).body;
    const request = {
      invitation,
      deviceToken: newToken(),
      recoveryCode: newCode(),
      eligibility: Object.fromEntries(protocol.eligibility.map(({ id, must_be }) => [id, must_be])),
      consent: { version: protocol.consent.version, kinds: Object.keys(protocol.consent.kinds) },
      settings: { timezone: 'Europe/London', wakes: '07:00', sleeps: '23:00', quitDate: null, ...settings },
      ...overrides,
    };
    const { status, body: state } = await call('POST /api/join', undefined, request);
    const token = request.deviceToken;
    const send = async (...records) => {
      const stamped = records.map((record) => ({ id: randomUUID(), time: clock.now(), ...record }));
      return (await call('POST /api/me/records', token, { sent: clock.now(), records: stamped })).body;
    };
    const refresh = async () => (await call('GET /api/me', token)).body;
    const loggerPath = async (platform = 'android', standardised = false) =>
      (await call('POST /api/me/sensor-logger', token, { platform, standardised })).body.path;
    return {
      loggerPath,
      status,
      state,
      token,
      request,
      recoveryCode: request.recoveryCode,
      id: state.participant,
      send,
      refresh,
    };
  }

  async function exported(id = study) {
    const out = folderWith();
    await library.exportStudy({ data, study: id, out });
    return out;
  }
  return {
    url,
    metricsUrl,
    setUpLink,
    data,
    location,
    study,
    backbone,
    yaml,
    clock,
    logs,
    tick,
    close,
    call,
    invite,
    save,
    exported,
    join: joinStudy,
    staff: (name, role, id) => library.setStaff(name, { data, role, study: id }),
    deploy: (model, report, id = study) => library.deploy(model, { data, study: id, report }),
  };
}

export function inDatabase(server, use) {
  return withStore(server.data, ({ db }) => db.transaction().execute(use));
}
