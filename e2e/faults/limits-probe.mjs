// Reads each file with the reader that its name starts with, and prints what came of it and what it cost.
import { openAsBlob, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../../dist/server/index.node.js';
import { squashed } from '../../dist/signals/photos/image.node.js';
import { jsonEntries } from '../../dist/study/importers/sources.node.js';
import { openTable } from '../../dist/study/table.node.js';
import { readYaml } from '../../dist/study/yaml.node.js';
import { readProtocol } from '../../dist/trial/read-protocol.js';

const [folder, data, token] = process.argv.slice(2);
const server = await serve({ data, port: 0, onLog() {} });

const READERS = {
  async upload(file) {
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: await openAsBlob(file),
    };
    const { message, rejected } = await (await fetch(`${server.url}/api/me/records`, request)).json();
    if (message ?? rejected[0]) throw new Error(message ?? rejected[0].reason);
  },
  table: async (file) =>
    (await openTable(file, { required: ['x'], optional: [] })).each((row) => row.numeric('x')),
  import: (file) => jsonEntries(file).next(),
  protocol: async (file) => readProtocol(readFileSync(file, 'utf8'), file),
  yaml: (file) => readYaml(file, ''),
  image: (file) => squashed(file, 32),
};

const results = {};
for (const name of readdirSync(folder)) {
  const [started, before] = [performance.now(), process.cpuUsage()];
  const refusal = await READERS[name.split(' ')[0]](join(folder, name)).then(
    () => 'none',
    ({ message }) => message.replace(folder, ''),
  );
  const { user, system } = process.cpuUsage(before);
  const [ms, cpuMs] = [performance.now() - started, (user + system) / 1000].map(Math.round);
  // `resourceUsage` would count the parent's peak too.
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'));
  results[name] = { refusal, ms, cpuMs, peakMb: Math.round(peak / 1024) };
}
await server.close();
process.stdout.write(JSON.stringify(results));
