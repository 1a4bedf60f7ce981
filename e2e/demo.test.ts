import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { demo } from '../src/server/index.node.ts';
import { newToken } from '../src/trial/codes.ts';
import { startUnlit } from './support/cli.ts';
import { folderWith } from './support/files.ts';

test('the demo builds once without a backbone, apart from a real database, and its links sign in', async () => {
  const folder = join(folderWith(), 'demo');
  const args = ['demo', '--folder', folder, '--backbone', folderWith()];
  const { child, done } = startUnlit(args, { PORT: '0', UNLIT_DATABASE: 'not an address' });
  onTestFinished(() => child.kill());
  child.stdout.on('data', (text) => text.includes('#recover') && child.kill('SIGINT'));
  const { code, stdout, stderr } = await done;
  expect(stderr).toContain('There is no photo model');
  expect([code, stdout.match(/http:\/\/localhost:\d+\/(dashboard|app)\//g).length]).toEqual([0, 2]);

  const onNote = vi.fn();
  const { dashboard, app, close } = await demo({ folder, port: 0, onNote });
  onTestFinished(close);
  const call = (path, body, headers) =>
    fetch(`${new URL(app).origin}/api/${path}`, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers,
    });
  const state = await (
    await call('recover', { recoveryCode: app.split('=')[1], deviceToken: newToken() })
  ).json();
  expect(state.protocol.simulated).toBe(true);
  expect(state.support.recent.length).toBeGreaterThan(0);

  const entered = await fetch(`${new URL(app).origin}/api/staff/link`, {
    method: 'PUT',
    body: JSON.stringify({ secret: dashboard.split('/').at(-1) }),
  });
  const cookie = entered.headers
    .getSetCookie()
    .map((own) => own.split(';')[0])
    .join('; ');
  const [{ models, enrolled }] = await (await call('studies', undefined, { cookie })).json();
  expect(enrolled).toBe(32);
  expect(models.map(({ kind, active }) => `${kind} ${active}`).sort()).toEqual([
    'posts true',
    'risk false',
    'risk true',
    'sensors false',
  ]);
  expect(onNote).not.toHaveBeenCalled();
});

test('it never empties a folder that is not its own', async () => {
  const folder = folderWith({ 'thesis.txt': 'Years of work' });
  await expect(demo({ folder, fresh: true })).rejects.toThrow('holds other files');
  expect(readdirSync(folder)).toEqual(['thesis.txt']);
});
