// A user's program. It reaches each large package that is bundled or installed, and prints what came back.
// usage: node program.mjs <e2e/fixtures>
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, effect, simulate } from 'unlit';
import { exportStudy, restore, serve } from 'unlit/server';

const fixture = (...path) => join(process.argv[2], ...path);

await simulate({ out: 'trial', trial: true, people: 8, baselineDays: 1, afterDays: 6 });
await effect('trial', { out: 'report' });

await restore(fixture('database-format-8/backup.age'), { key: fixture('database-format-8/key.txt') });
await exportStudy({ out: 'export', format: 'parquet' });

const server = await serve({ data: 'new-data', port: 0, onLog() {} });
const apps = {};
for (const app of ['app', 'dashboard']) {
  const page = await (await fetch(`${server.url}/${app}/`)).text();
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
  const files = [script, `/${app}/service-worker.js`].map((path) => fetch(server.url + path));
  apps[app] = (await Promise.all(files)).map(({ ok, headers }) => ok && headers.get('content-type'));
}
const signedIn = await fetch(`${server.url}/api/staff/link`, {
  method: 'PUT',
  headers: { 'content-type': 'application/json', origin: server.url },
  body: JSON.stringify({
    secret: /[\w-]+$/.exec(server.setUpLink)[0],
    name: 'ada',
    password: 'seven lamps in the harbour',
  }),
});
await server.close();

console.log(
  JSON.stringify({
    report: readFileSync('report/report.html', 'utf8').includes('<svg'),
    exported: (await check('export')).people,
    workbook: (await check('workbook')).people,
    apps,
    session: signedIn.headers.get('set-cookie'),
  }),
);
