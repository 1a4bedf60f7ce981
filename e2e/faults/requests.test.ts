// Requests made from the OpenAPI document, with credentials that reach the handlers, and then spoilt.

import { createHmac, randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { check } from '../../src/api/index.node.ts';
import { newCode, newToken } from '../../src/trial/codes.ts';
import { AIDS, BASELINE, MOMENT } from '../support/answers.mjs';
import { discourseOf, discoursePost, withForum } from '../support/forum.ts';
import { mockPushService } from '../support/push.mjs';
import { JOINED } from '../support/running-trial.ts';
import { startStudy } from '../support/server.ts';
import { BACKENDS, hasServices } from '../support/services.ts';
import { FULL, randomFor, report, spoilt, TEXTS } from './support.ts';

const TRIES = FULL ? 30 : 6;
/** Each success starts a process. */
const COSTLY = /\/(export|tables\/.*|training)$/;
/** These end what others need, so they come last and in this order. */
const LAST = [/^delete .*(member|secret|participants)|withdraw|\/access|\/recover/, /stopped$/, /lock$/];
const QUERY_KEYS =
  'name post search stage count format from assignments study actor participant words until after offset';

/** A value that fits the schema as a rule. `known` has real ones, by the name of their property. */
function instanceOf(schema, name, known, random) {
  const of = (own, key = name) => instanceOf(own, key, known, random);
  if ('const' in schema) return schema.const;
  if (Object.hasOwn(known, name)) return known[name]();
  const { type, properties = {}, required = [], minimum = 0, maximum = 1e6, minItems = 0 } = schema;
  if (schema.enum) return random.pick(schema.enum);
  if (schema.anyOf ?? schema.oneOf) return of(random.pick(schema.anyOf ?? schema.oneOf));
  if (type === 'object') {
    const keys = Object.keys(properties).filter((key) => required.includes(key) || random.chance(0.4));
    return Object.fromEntries(keys.map((key) => [key, of(properties[key], key)]));
  }
  if (type === 'array')
    return Array.from({ length: minItems + random.below(3) }, () => of(schema.items ?? {}, ''));
  if (type === 'integer' || type === 'number') return random.pick([minimum, maximum, Math.max(minimum, 1)]);
  if (type === 'boolean') return random.chance(0.5);
  if (type === 'null') return null;
  return schema.format === 'uuid' ? randomUUID() : random.pick(['ann', random.pick(TEXTS)]);
}

const inAddress = (text) => (text === '%ff' ? text : encodeURIComponent(text.toWellFormed()));

for (const backend of FULL ? BACKENDS : ['sqlite'])
  test.skipIf(backend === 'postgres' && !hasServices)(
    `on ${backend}, no request makes the server fail`,
    async () => {
      const [random, service] = [randomFor(backend), await mockPushService(Date.now)];
      const server = await startStudy({
        ...{
          template: 'trial',
          backend,
          services: { objects: 'folder' },
          rateLimit: 1e6,
          pushOrigins: [service.origin],
        },
        change: withForum,
      });
      onTestFinished(() => server.close().then(service.close));
      const { call, clock, study } = server;
      clock.set(JOINED);
      const [admin, document] = [
        await server.staff('root', 'admin'),
        (await call('GET /api/openapi.json')).body,
      ];
      const statistician = await server.staff('sam', 'unblinded', study);
      const { secret } = (await call(`POST /api/studies/${study}/community/secret`, admin)).body;
      await discourseOf(server, secret)('post_created', discoursePost(1, 'Day three'));
      let person, logger;
      async function join() {
        person = await server.join();
        const source = { platform: 'ios', standardised: false };
        logger = (await call('POST /api/me/sensor-logger', person.token, source)).body.path.split('/').at(-1);
      }
      await join();
      const [invitation, upload] = [await server.invite(), randomUUID()];
      const oneOf =
        (...values) =>
        () =>
          random.pick(values);
      const inPath = {
        ...{ study: () => study, participant: () => person.id, token: () => logger, version: () => '1' },
        ...{
          kind: oneOf('risk', 'sensors'),
          import: () => upload,
          table: () => 'events',
          file: () => 'posts.csv',
        },
      };
      const known = {
        ...{ sent: clock.now, time: clock.now, protocolVersion: () => 1, at: () => '2025-06-02T08:30' },
        ...{
          study: () => study,
          participant: () => person.id,
          invitation: () => invitation,
          post: () => '1',
        },
        ...{ deviceToken: newToken, recoveryCode: newCode, survey: oneOf('moment', 'baseline') },
        ...{
          answers: oneOf(MOMENT, { ...BASELINE, ...AIDS }),
          prompt: () => random.pick(person.state.prompts).id,
        },
        ...{ endpoint: () => service.subscription.endpoint, keys: () => service.subscription.keys },
        ...{ eligibility: () => person.request.eligibility, consent: () => person.request.consent },
        ...{ settings: () => person.request.settings, timezone: oneOf('Pacific/Kiritimati', 'UTC') },
        ...{
          wakes: oneOf('00:00', '23:59'),
          sleeps: oneOf('00:00', '23:59'),
          quitDate: oneOf('2025-06-12', null),
        },
        ...{ text: () => server.yaml, basedOn: () => 1, password: () => 'a long and unusual phrase' },
        channels: () => ({ acc_x: [1] }),
        records: () =>
          Array.from({ length: 12 }, () => {
            const record = instanceOf(document.components.schemas.Record, '', known, random);
            return random.chance(0.6) ? spoilt(record, random) : record;
          }),
        payload: () =>
          ['gravity', 'accelerometer', 'light'].map((name) =>
            spoilt({ name, time: clock.now() * 1e6, values: { x: 1, y: 2, z: 3, lux: 4 } }, random),
          ),
      };

      async function attempt({ method, path, operation }, isSpoilt) {
        const schema = operation.requestBody?.content['application/json'].schema;
        let content = schema && instanceOf(schema, '', known, random);
        if (path.endsWith('discourse'))
          content = { post: discoursePost(1 + random.below(4), random.pick(TEXTS)) };
        if (method === 'put' && path.endsWith('{file}')) content = random.pick(TEXTS);
        // A model of photos would be downloaded.
        if (path.endsWith('training') && content) content.kind = 'risk';
        if (isSpoilt && content && random.chance(0.85)) content = spoilt(content, random);
        const body = JSON.stringify(content)?.slice(0, isSpoilt && random.chance(0.05) ? -1 : undefined);
        const address = path.replace(/\{(\w+)\}/g, (_, name) =>
          inPath[name] && !(isSpoilt && random.chance(name === 'study' ? 0.05 : 0.25))
            ? inPath[name]()
            : inAddress(random.pick(TEXTS.filter((text) => !['', '..'].includes(text)))),
        );
        const query = QUERY_KEYS.split(' ')
          .filter((key) => isSpoilt && key !== 'name' && random.chance(0.2))
          .map((key) => `${key}=${inAddress(random.pick(TEXTS).slice(0, 300))}`);
        const name = isSpoilt && random.chance(0.4) ? inAddress(random.pick(TEXTS)) : 'ann';
        const token = { public: undefined, logger: undefined, participant: person.token };
        const request = `${method.toUpperCase()} ${address}?name=${name}&${query.join('&')}`;
        const staff = path.endsWith('effects') ? statistician : admin;
        const access = operation['x-access'];
        const { status } = await call(request, access in token ? token[access] : staff, body, {
          'x-discourse-event': random.pick(['post_created', 'post_edited', 'post_destroyed', 'constructor']),
          'x-discourse-event-signature': `sha256=${createHmac('sha256', secret)
            .update(body ?? '')
            .digest('hex')}`,
        });
        if (status >= 500)
          failures.push([
            request.slice(0, 300),
            body?.slice(0, 600),
            server.logs.findLast(({ error }) => error)?.error,
          ]);
        // It may have been their withdrawal or erasure.
        if (status < 300 && method !== 'get' && /^\/api\/(me|recover)|\{participant\}/.test(path)) {
          const state = await person.refresh();
          if (state.status === 'withdrawn' || !state.sensorLogger) await join();
        }
        return status;
      }

      const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
      );
      const turnOf = ({ method, path }) => LAST.findIndex((pattern) => pattern.test(`${method} ${path}`));
      const [failures, counts, unreached] = [[], {}, []];
      for (const route of routes.sort((a, b) => turnOf(a) - turnOf(b))) {
        const isRich = /records|logger\/|discourse/.test(route.path);
        const statuses = [];
        while (statuses.length < (isRich ? 5 : 1) * TRIES) {
          statuses.push(await attempt(route, statuses.length > 0));
          counts[statuses.at(-1)] = (counts[statuses.at(-1)] ?? 0) + 1;
          if (COSTLY.test(route.path) && statuses.filter((own) => own < 300).length > (FULL ? 2 : 0)) break;
        }
        if (
          route.operation['x-access'] !== 'public' &&
          statuses.every((own) => [401, 403, 429].includes(own))
        )
          unreached.push(`${route.method} ${route.path}`);
        // What was stored must not trip the pages, the chores or the export.
        if (route.method === 'get' || !statuses.some((own) => own < 300) || !(FULL || isRich)) continue;
        for (const path of ['today', `participants/${person.id}/timeline`, 'community'])
          expect((await call(`GET /api/studies/${study}/${path}`, admin)).status).toBeLessThan(500);
        if (isRich) await server.tick();
      }
      expect(failures).toEqual([]);
      expect(unreached).toEqual([]);
      expect(server.logs.filter(({ event }) => event === 'error')).toEqual([]);
      expect({}.spoilt).toBeUndefined();
      await check(await server.exported());
      report(`requests on ${backend}`, { routes: routes.length, counts });
    },
  );
