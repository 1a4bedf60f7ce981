import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { median } from '../dist/core/numbers.js';
import { setStaff } from '../dist/server/index.node.js';
import { keepFigures } from '../dist/server/results/kept.node.js';
import { withStore } from '../dist/store/store.node.js';
import { refreshTallies } from '../dist/store/tallies/tallies.node.js';
import { script, WORK } from './harness.mjs';
import { END, idOf, largeStudy, STUDY, tokenOf } from './large-study.mjs';

const PEOPLE = 1000;
const TARGET_MS = 300;
const REPEATS = 10;
const UPLOADS_A_SECOND = 20;
const API = `/api/studies/${STUDY}`;
const PERSON = `${API}/participants/${idOf(1)}`;

/** What each page asks for when it opens, besides the frame's two requests. */
const PAGES = {
  Today: [`${API}/today`],
  Participants: [`${API}/roster`],
  'One participant': [`${PERSON}/overview`, `${PERSON}/timeline`],
  Trial: [`${API}/trial`, `${API}/trial/effects`],
  Models: [`${API}/models`, `${API}/training`, `${API}/calibration`],
  'Community (no posts)': [`${API}/community`, `${API}/community/support`],
  Export: [`${API}/tables`],
  Protocol: [`${API}/protocol`],
  Staff: ['/api/staff'],
  'Audit log': ['/api/audit/page'],
};
const FRAME = ['/api/staff/me', API];

/** Gives `use` a copy of a large study, and what serves it as seen by an unblinded admin. */
async function withCopy(people, use) {
  const data = join(WORK, 'dashboard');
  rmSync(data, { recursive: true, force: true });
  cpSync(await largeStudy(people), data, { recursive: true });
  const token = await setStaff('Ada', { data, role: 'admin' });
  await setStaff('Ada', { data, role: 'unblinded', study: STUDY });
  const offset = END - Date.now();

  async function serving(work) {
    const [program, ...args] = script('large-server.mjs', data, offset);
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    const url = String((await once(child.stdout, 'data'))[0]).trim();
    /** Reads the whole answer, and gives its length. */
    const call = async (path, own = token, body = undefined) => {
      const headers = { authorization: `Bearer ${own}` };
      const response = await fetch(url + path, { headers, body, method: body ? 'POST' : 'GET' });
      // Some of the phones belong to people who have withdrawn.
      if (!response.ok && response.status !== 410) throw new Error(`${path}: ${await response.text()}`);
      let bytes = 0;
      for await (const piece of response.body) bytes += piece.length;
      return bytes;
    };
    const upload = (person) => {
      const time = Date.now() + offset;
      const records = [{ id: randomUUID(), time, kind: 'event', event: 'craving', level: 3 }];
      return call('/api/me/records', tokenOf(person % people), JSON.stringify({ sent: time, records }));
    };
    const uploads = [];
    const phones = setInterval(
      () => uploads.push(timed(() => upload(7 * uploads.length))),
      1000 / UPLOADS_A_SECOND,
    );
    try {
      const result = await work(call, child.pid).finally(() => clearInterval(phones));
      return { result, waits: await Promise.all(uploads) };
    } finally {
      child.kill();
      await once(child, 'close');
    }
  }
  return use(serving, data).finally(() => rmSync(data, { recursive: true, force: true }));
}

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const ms = (value) => `${value.toFixed(0).padStart(5)} ms`;

export function dashboard() {
  return withCopy(PEOPLE, async (serving, data) => {
    // A running server keeps both up to date, so they are on disk when it starts.
    const prepared = (work) => timed(() => withStore(data, ({ db }) => work(db, STUDY, END)));
    const [counting, figuring] = [await prepared(refreshTallies), await prepared(keepFigures)];
    console.log(
      `\nEach page's data: ${PEOPLE} simulated people over 90 days, with ${UPLOADS_A_SECOND} uploads a second\n  ${''.padEnd(22)}after a start    median   slowest`,
    );
    // The first fetch loads Node's HTTP client, which is no part of the server's time.
    await fetch('data:,');
    let slowest = 0;
    for (const [name, paths] of Object.entries(PAGES)) {
      const { result: times } = await serving(async (call) => {
        const all = [];
        for (let round = 0; round <= REPEATS; round++) {
          all.push(await timed(() => Promise.all([...FRAME, ...paths].map((path) => call(path)))));
          await setTimeout(500);
        }
        return all;
      });
      const [first, ...repeats] = times;
      console.log(`  ${name.padEnd(27)}${[first, median(repeats), Math.max(...repeats)].map(ms).join('  ')}`);
      slowest = Math.max(slowest, ...times);
    }
    console.log(`  Target ${TARGET_MS} ms: ${slowest <= TARGET_MS ? 'met' : 'missed'}`);
    console.log(
      `  Done beforehand, as once after an upgrade: everyone's days in ${(counting / 1000).toFixed(1)} s, and the trial's figures in ${(figuring / 1000).toFixed(1)} s`,
    );
  });
}

/** The resident megabytes of a server, and of its exporting child. */
async function memoryOf(pid) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,args=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const child = rows.find((row) => row[1] === `${pid}` && row.join().includes('export'));
  return [rows.find((row) => row[0] === `${pid}`), child].map((row) => Number(row?.[2] ?? 0) / 1024);
}

export async function exporting() {
  console.log(`\nExport of a simulated 90-day trial as a zip, with ${UPLOADS_A_SECOND} uploads a second`);
  for (const people of [PEOPLE / 4, PEOPLE])
    await withCopy(people, async (serving, data) => {
      await withStore(data, ({ db }) => refreshTallies(db, STUDY, END));
      for (const format of ['csv', 'parquet']) {
        let [peaks, bytes] = [[0, 0], undefined];
        const { result, waits } = await serving(async (call, pid) => {
          const watching = setInterval(async () => {
            peaks = (await memoryOf(pid)).map((size, index) => Math.max(size, peaks[index]));
          }, 250);
          return timed(async () => {
            bytes = await call(`${API}/export?format=${format}`);
          }).finally(() => clearInterval(watching));
        });
        const [server, child] = peaks.map(Math.round);
        console.log(
          `  ${people} people, ${format}: ${Math.round(bytes / 1e6)} MB in ${(result / 1000).toFixed(0)} s; peak memory ${server} MB in the server and ${child} MB in the export; slowest upload ${Math.round(Math.max(...waits))} ms`,
        );
      }
    });
}
