import { randomUUID } from 'node:crypto';
import { Random } from '../../src/core/random.ts';
import { startUnlit } from '../support/cli.ts';

export const FULL = process.env.UNLIT_FAULTS === 'full';

export const randomFor = (name) => new Random(Number(process.env.UNLIT_FAULTS_SEED ?? 1), name);

export function report(name, figures) {
  if (FULL) console.log(name, JSON.stringify(figures));
}

/** `unlit serve` as a process of its own. */
export async function serverProcess(data) {
  const { child, done } = startUnlit(['serve', '--data', data, '--port', '0']);
  const port = await new Promise((resolve, reject) => {
    let log = '';
    child.stderr.on('data', function look(text) {
      log += text;
      const found = /"started","port":(\d+)\}/.exec(log);
      if (!found) return;
      child.stderr.off('data', look);
      resolve(found[1]);
    });
    done.then(({ stderr }) => reject(new Error(stderr)));
  });
  return { url: `http://127.0.0.1:${port}`, pid: child.pid, kill: () => child.kill('SIGKILL') && done };
}

export const stamped = (record, time = Date.now()) => ({ id: randomUUID(), time, ...record });

export async function upload(url, { token }, records, sent = Date.now()) {
  const response = await fetch(`${url}/api/me/records`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ sent, records }),
  });
  return { status: response.status, wait: response.headers.get('retry-after'), ...(await response.json()) };
}

export function motion(readings) {
  const offsets = Array.from({ length: readings }, (_, index) => 20 * index);
  return { kind: 'motion', trigger: 'report', source: 'devicemotion', offsets, channels: { acc_x: offsets } };
}

export const idsOf = (rows) => rows.map(({ id }) => id).sort();

export const TEXTS = [
  ...[
    '',
    ' ',
    '__proto__',
    'constructor',
    'toString',
    'hasOwnProperty',
    'null',
    'NaN',
    'Infinity',
    '-1',
    '0',
  ],
  ...[
    '\0',
    'a\0b',
    '\ud800',
    'a\udfffb',
    '\u202e',
    '💥',
    '\r\nx: y',
    '%',
    '%ff',
    '..',
    'a/../b',
    '\\',
    '"',
    "'",
  ],
  ...[
    '1e999',
    '9'.repeat(30),
    '0.5',
    '0000-00-00',
    '0000-01-01',
    '9999-12-31',
    '2025-02-30',
    '9999-12-31T23:59',
  ],
  ...['0001-01-01T00:00', '24:60', '<b>', '=1+1', '{', '[]', '{since}', 'x'.repeat(3000)],
];
const VALUES = [
  ...TEXTS,
  ...[null, true, false, 0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, -(2 ** 53), 8.7e15, 1e308, -1e308, 5e-324],
  ...[
    [],
    [[]],
    [null],
    {},
    { toString: 1, valueOf: 1 },
    { length: 1e9 },
    JSON.parse('{"__proto__":{"spoilt":1}}'),
  ],
];

/** A copy with one value, anywhere within it, replaced, removed, repeated or renamed. */
export function spoilt(value, random) {
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  if (keys.length === 0 || random.uniform() < 0.04) return random.pick(VALUES);
  const [key, how] = [random.pick(keys), random.uniform()];
  const entries = Object.entries(value).flatMap((entry) => {
    if (entry[0] !== key) return [entry];
    if (how < 0.06) return [];
    return how < 0.12 ? [entry, [random.pick(TEXTS), entry[1]]] : [[key, spoilt(entry[1], random)]];
  });
  return Array.isArray(value) ? entries.map(([, own]) => own) : Object.fromEntries(entries);
}
