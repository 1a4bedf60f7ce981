import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY } from '../src/core/time.ts';
import { accounts } from './access/accounts.ts';
import { community } from './access/community.ts';
import { models } from './access/models.ts';
import { monitoring } from './access/monitoring.ts';
import { results } from './access/results.ts';
import { support } from './access/support.ts';
import { ANYONE, MANAGERS, OWN, READERS, STAFF } from './access/who.ts';
import { answersTo, BASELINE, SMOKE, SURROUNDINGS } from './support/answers.mjs';
import { folderWith, parseCsv, ROOT, read } from './support/files.ts';
import { startStudy } from './support/server.ts';
import { DEFAULT_BACKEND } from './support/services.ts';

function everyByte(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  // In another process, as closing the database's files in this one would drop the server's locks.
  return files + execFileSync('cat', files, { cwd: folder, encoding: 'latin1', maxBuffer: 2 ** 28 });
}

describe('access', () => {
  let server, tokens, person, outsider;
  beforeAll(async () => {
    server = await startStudy();
    await server.save(server.yaml.replace('id: sensors', 'id: other'));
    [person, outsider] = [await server.join(), await server.join({ study: 'other' })];
    const path = await person.loggerPath('ios', true);
    tokens = {
      nobody: 'wrong',
      participant: person.token,
      logger: path.split('/').at(-1),
      analyst: await server.staff('Ada', 'analyst', 'sensors'),
      unblinded: await server.staff('Una', 'unblinded', 'sensors'),
      coordinator: await server.staff('Cal', 'coordinator', 'sensors'),
      'other study': await server.staff('Oli', 'coordinator', 'other'),
      admin: await server.staff('Root', 'admin'),
    };
  });
  afterAll(() => server.close());

  // Those that end access come last.
  const ALLOWED = {
    'GET /api/health': ANYONE,
    'GET /api/openapi.json': ANYONE,
    'POST /api/invitation': ANYONE,
    'POST /api/join': ANYONE,
    'POST /api/recover': ANYONE,
    'POST /api/sensor-logger/{token}': ['logger'],
    'GET /api/me': OWN,
    'GET /api/me/data': OWN,
    'GET /api/me/summary': OWN,
    'GET /api/me/models/{model}/{file}': OWN,
    'POST /api/me/records': OWN,
    'PUT /api/me/consent': OWN,
    'PUT /api/me/push': OWN,
    'POST /api/me/recovery-code': OWN,
    'POST /api/me/sensor-logger': OWN,
    ...accounts,
    ...monitoring,
    ...models,
    ...results,
    ...community,
    ...support,
    'GET /api/studies': STAFF,
    'GET /api/studies/{study}/participants': READERS,
    'GET /api/studies/{study}/tables/{table}': READERS,
    'POST /api/studies/{study}/invitations': MANAGERS,
    'GET /api/studies/{study}/participants/{participant}': MANAGERS,
    'POST /api/studies/{study}/participants/{participant}/recovery-code': MANAGERS,
    'POST /api/studies/{study}/participants/{participant}/withdraw': MANAGERS,
    'DELETE /api/studies/{study}/participants/{participant}': MANAGERS,
    'GET /api/audit': ['admin'],
    'DELETE /api/me/sensor-logger': OWN,
    'POST /api/me/withdraw': OWN,
    'DELETE /api/me/device': OWN,
    'DELETE /api/me': OWN,
  };

  test.runIf(DEFAULT_BACKEND === 'sqlite')(
    'no secret is on disk or in the log, and the folder is private',
    () => {
      const written = everyByte(server.data) + JSON.stringify(server.logs);
      expect(written).toContain(person.id);
      for (const secret of [...Object.values(tokens), person.recoveryCode, person.request.invitation])
        expect(written).not.toContain(secret);
      expect(JSON.stringify(server.logs)).not.toContain(person.id);
      expect([statSync(server.data).mode & 0o777, new URL(server.url).hostname]).toEqual([
        0o700,
        '127.0.0.1',
      ]);
    },
  );

  test('a participant and a study reach only their own', async () => {
    await outsider.send(SMOKE);
    expect((await server.call('GET /api/me/data', person.token)).body).toMatchObject({
      participant: person.id,
      tables: { events: [] },
    });
    expect(
      (await server.call('GET /api/studies/sensors/tables/participants', tokens.analyst)).body,
    ).not.toContain(outsider.id);
    expect(
      (await server.call(`DELETE /api/studies/sensors/participants/${outsider.id}`, tokens.coordinator))
        .status,
    ).toBe(404);
    expect((await server.call('GET /api/studies', tokens.analyst)).body).toMatchObject([{ id: 'sensors' }]);
    expect((await outsider.refresh()).events).toHaveLength(1);
  });

  test('every route admits exactly its roles, as the OpenAPI document says', async () => {
    const { paths } = (await server.call('GET /api/openapi.json')).body;
    const documented = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { security }]) => [
        `${method.toUpperCase()} ${path}`,
        security.length > 0,
      ]),
    );
    expect(Object.fromEntries(documented)).toEqual(
      Object.fromEntries(
        Object.entries(ALLOWED).map(([route, who]) => [route, who !== ANYONE && !route.includes('{token}')]),
      ),
    );
    const subject = await server.join();
    for (const [route, allowed] of Object.entries(ALLOWED)) {
      const admitted = [];
      for (const [who, token] of Object.entries(tokens)) {
        const values = {
          study: 'sensors',
          participant: subject.id,
          table: 'events',
          token,
        };
        const { status } = await server.call(
          route.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? 'x'),
          token,
          route.startsWith('P') ? {} : undefined,
        );
        expect(status).toBeLessThan(500);
        if (status !== 401 && status !== 403) admitted.push(who);
      }
      // An unblinded member of staff may call whatever an analyst may.
      expect([route, admitted]).toEqual([
        route,
        allowed.flatMap((who) => (who === 'analyst' ? [who, 'unblinded'] : who)),
      ]);
      if (!route.endsWith('device')) continue;
      expect((await server.call('GET /api/me', person.token)).status).toBe(401);
      await server.call('POST /api/recover', undefined, person.request);
    }
  });

  test('viewing, export and erasure are in the audit log', async () => {
    await server.exported();
    const deeds = (await server.call('GET /api/audit', tokens.admin)).body.map(
      ({ actor, action }) => `${actor}: ${action}`,
    );
    expect(deeds).toEqual(
      expect.arrayContaining([
        'Ada: view participants',
        'Ada: export events',
        'Cal: view',
        'Cal: erase',
        'participant: erase',
        'command line: export',
      ]),
    );
  });

  test('a new role or a reissued code ends the old access', async () => {
    await server.staff('Root', 'analyst', 'other');
    await server.staff('Ada', 'none');
    const { body } = await server.call(
      `POST /api/studies/other/participants/${outsider.id}/recovery-code`,
      tokens['other study'],
    );
    for (const [route, token] of [
      ['GET /api/studies', tokens.admin],
      ['GET /api/studies', tokens.analyst],
      ['GET /api/me', outsider.token],
    ])
      expect((await server.call(route, token)).status).toBe(401);
    expect((await server.call('POST /api/recover', undefined, outsider.request)).status).toBe(404);
    expect(
      (await server.call('POST /api/recover', undefined, { ...outsider.request, ...body })).body.events,
    ).toHaveLength(1);
  });

  test('bodies and guesses are limited, and every answer carries the policy', async () => {
    const { token } = await server.join();
    expect((await server.call('POST /api/join', undefined, 'x'.repeat(65_000))).status).toBe(413);
    expect((await server.call('POST /api/me/records', token, '['.repeat(100_000))).status).toBe(400);
    const unmeasured = { method: 'POST', duplex: 'half', body: new Blob(['x'.repeat(65_000)]).stream() };
    expect((await fetch(`${server.url}/api/join`, unmeasured)).status).toBe(413);
    const guesses = [];
    for (let i = 0; i <= 120; i++)
      guesses.push(await server.call('GET /api/me', 'guess', undefined, { 'x-forwarded-for': `${i}, one` }));
    expect(guesses.slice(-2).map(({ status }) => status)).toEqual([401, 429]);
    expect((await server.call('GET /api/me', token, undefined, { 'x-forwarded-for': 'one' })).status).toBe(
      200,
    );
    for (const route of ['GET /api/health', 'GET /nothing', 'GET /api/me', 'GET /dashboard/'])
      expect((await server.call(route)).headers.get('content-security-policy')).toMatch(
        /^default-src 'none'.*connect-src 'self'/,
      );
  });
});

describe('models', () => {
  const model = join(ROOT, 'e2e/fixtures/photos-format-1');
  const report = (outcomes, more) => {
    const outputs = Object.fromEntries(
      Object.entries(outcomes).map(([name, outcome]) => [name, { newPeople: { verdict: { outcome } } }]),
    );
    const metrics = {
      signal: 'photos',
      model: 'quiteye',
      protocol: 'honest',
      simulated: true,
      verdict: { outcome: 'beats' },
      outputs,
      ...more,
    };
    return folderWith({ 'metrics.json': JSON.stringify(metrics) });
  };
  const simulated = (text) => `simulated: true\n${text}`;

  test('only an output that beat its baselines is offered, and only in a phase that shows risk', async () => {
    const server = await startStudy({ template: 'photos', change: simulated });
    const person = await server.join();
    await expect(server.deploy(model, report({ smoking: 'mixed' }))).rejects.toThrow('none may be shown');
    await expect(server.deploy(model, report({ smoking: 'beats' }, { protocol: 'paper' }))).rejects.toThrow(
      'paper’s protocol',
    );
    const { id } = await server.deploy(model, report({ smoking: 'does-not-beat', outside: 'beats' }));
    const offered = async () => [
      (await person.refresh()).models.photos,
      (await server.call(`GET /api/me/models/${id}/head.onnx`, person.token)).status,
    ];
    expect(await offered()).toEqual([undefined, 404]);
    await server.save(server.yaml.replace('show_risk: false', 'show_risk: true'));
    expect(await offered()).toEqual([{ id, outputs: ['outside'] }, 200]);
    server.clock.advance(15 * DAY);
    expect(await offered()).toEqual([undefined, 404]);
    await server.save(server.yaml.replace('simulated: true', '').replace('id: photos', 'id: real'), {
      backbone: server.backbone,
    });
    await expect(server.deploy(model, report({ outside: 'beats' }), 'real')).rejects.toThrow(
      'simulated data',
    );
    await server.close();
  });

  test.runIf(DEFAULT_BACKEND === 'sqlite')(
    'erasure leaves no trace in any file, but a count and a flag on the models',
    async () => {
      const server = await startStudy({
        template: 'photos',
        change: (text) =>
          simulated(text)
            .replace('upload_photos: false', 'upload_photos: true')
            .replace('  kinds:', '  kinds:\n    photos: The photos.')
            .replace('    items:', '    items:\n      - { id: note, type: text, question: Anything else? }'),
      });
      const [leaver, stayer] = [
        await server.join({ settings: { timezone: 'Pacific/Chatham' } }),
        await server.join(),
      ];
      const jpeg = (
        await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
          .jpeg()
          .toBuffer()
      ).toString('base64');
      for (let round = 0; round < 40; round++) {
        for (const [person, note] of [
          [leaver, 'quetzal '.repeat(round * 6)],
          [stayer, '=1+1, "wombat"'],
        ])
          await person.send(
            SMOKE,
            answersTo('baseline', BASELINE),
            answersTo('surroundings', { ...SURROUNDINGS, note }, round ? {} : { photo: { jpeg } }),
          );
      }
      await server.deploy(model, report({ outside: 'beats' }));
      const admin = await server.staff('Root', 'admin');
      await server.call(`GET /api/studies/photos/participants/${leaver.id}`, admin);
      const traces = () =>
        [leaver.id, 'quetzal', 'Chatham', 'wombat'].filter((trace) => everyByte(server.data).includes(trace));
      expect(traces()).toHaveLength(4);

      // An export in progress holds the old pages until it ends.
      const reader = new Database(join(server.data, 'unlit.db'));
      reader.exec('begin; select count(*) from records');
      expect((await server.call('DELETE /api/me', leaver.token)).status).toBe(204);
      reader.exec('rollback');
      await server.tick();
      expect(traces()).toEqual(['wombat']);
      expect((await server.call('GET /api/studies', admin)).body).toMatchObject([
        {
          enrolled: 2,
          erased: 1,
          models: expect.arrayContaining([expect.objectContaining({ kind: 'photos', erasedSince: 1 })]),
        },
      ]);
      expect(await leaver.send(SMOKE)).toMatchObject({ code: 'unauthorised' });
      const out = await server.exported();
      expect(parseCsv(read(out, 'events.csv'))).toHaveLength(40);
      expect(read(out, 'surveys.csv')).toContain('"\'=1+1, ""wombat"""');
      await server.close();
    },
  );
});
