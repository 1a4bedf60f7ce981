// A community the size of the posts paper's (355,000 posts by 5,435 members), of simulated text.
import { createHmac, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { simulate, train } from '../dist/api/index.node.js';
import { median, quantile } from '../dist/core/numbers.js';
import { Random } from '../dist/core/random.js';
import { DAY } from '../dist/core/time.js';
import * as library from '../dist/server/index.node.js';
import { withStore } from '../dist/store/store.node.js';
import { WORK } from './harness.mjs';

const POSTS = Number(process.env.BENCH_POSTS ?? 355_000);
const [MEMBERS, DAYS, LABELLED, TARGET] = [5435, 1240, 2120, 300];
const folder = join(WORK, 'community');
const [data, small, model] = ['data', 'small', 'model'].map((name) => join(folder, name));

/** As in real forums, a few members write most: here the busiest has one post in 18. */
function table() {
  const random = new Random(1, 'community');
  const samples = readFileSync(join(small, 'posts.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const lines = Array.from({ length: POSTS }, (_, id) => {
    const thread = Math.max(0, 9 * (Math.floor(id / 9) - (id % 9 ? random.below(20) : 0)));
    return JSON.stringify({
      ...{ id, thread, parent: id % 9 ? thread : null },
      author: `member${Math.floor(MEMBERS * random.uniform() ** 3)}`,
      time: new Date(Date.now() - DAYS * DAY * (1 - id / POSTS)),
      text: Array.from({ length: 1 + random.below(4) }, () => random.pick(samples).text).join(' '),
    });
  });
  return lines.join('\n');
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await simulate({ out: small, people: 1, baselineDays: 1, afterDays: 0, photoDays: 0 });
await train('posts', small, { out: model });
writeFileSync(join(folder, 'study.yaml'), `${library.protocolTemplate('sensors')}\nsimulated: true\n`);
await library.saveStudy(join(folder, 'study.yaml'), { data });
await library.activateModel('posts', (await library.registerModel(model, { data })).version, {
  data,
  unproven: true,
});
const tokens = [];
for (const name of ['First', 'Second']) tokens.push(await library.setStaff(name, { data, role: 'admin' }));
const server = await library.serve({ data, port: 0, rateLimit: 1e6, onLog() {} });

async function call(method, path, body, headers = { authorization: `Bearer ${tokens[0]}` }) {
  const started = performance.now();
  const response = await fetch(`${server.url}/api/studies/sensors/community${path}`, {
    ...{ method, headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
  return { ms: performance.now() - started, body: text && JSON.parse(text) };
}

const { secret } = (await call('POST', '/secret')).body;
let sent = 0;
function webhook() {
  const id = POSTS + ++sent;
  const created_at = new Date();
  const post = {
    id,
    topic_id: id,
    post_number: 1,
    username: 'member0',
    created_at,
    cooked: '<p>Day 14!</p>',
  };
  const body = JSON.stringify({ post });
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return call('POST', '/discourse', body, { 'x-discourse-event-signature': signature });
}

/** Keeps writing meanwhile, to show how long the server's own requests wait. */
async function timeUntil(title, isDone) {
  const [started, waits] = [performance.now(), []];
  while (!(await isDone())) {
    waits.push((await webhook()).ms);
    await setTimeout(250);
  }
  waits.sort((a, b) => a - b);
  const meanwhile = `${median(waits).toFixed(0)} ms, 99% within ${quantile(waits, 0.99).toFixed(0)} ms`;
  console.log(
    `  ${title}: ${((performance.now() - started) / 1000).toFixed(1)} s; a webhook meanwhile ${meanwhile}`,
  );
}

console.log(`\nA community of ${POSTS} simulated posts`);
const upload = `/imports/${randomUUID()}`;
await call('PUT', `${upload}/posts.jsonl`, table());
await call('POST', upload, { format: 'table' });
await timeUntil('Import', async () => (await call('GET', '/sources')).body.imports[0].state !== 'waiting');
await timeUntil('Scoring', async () => {
  const { posts, problem } = (await call('GET', '')).body;
  if (problem) throw new Error(problem);
  return posts >= POSTS;
});

// The hardest case for the pages: everybody has opted in.
await withStore(data, ({ db }) => db.updateTable('forum_members').set({ opted_in: Date.now() }).execute());
for (let done = 0; done < LABELLED; done += 20) {
  for (const post of (await call('GET', '/queue')).body)
    for (const token of tokens)
      await call('POST', '/labels', { ...post, status: 'quit' }, { authorization: `Bearer ${token}` });
}
await server.tick();
await webhook();
const started = performance.now();
await server.tick();
console.log(
  `  Taking in one new post by the busiest member: ${((performance.now() - started) / 1000).toFixed(1)} s`,
);

const PAGES = [
  '',
  '/support',
  '/members',
  '/members?search=member1',
  '/member?name=member0',
  '/queue',
  '/labels',
];
let slowest = 0;
for (const path of [
  ...PAGES,
  '/sources',
  '/recommendations?name=member0',
  '/recommendations?stage=first-days',
]) {
  const times = [];
  for (let run = 0; run < 7; run++) times.push((await call('GET', path)).ms);
  slowest = Math.max(slowest, ...times);
  console.log(
    `  ${`GET community${path}`.padEnd(50)}${median(times).toFixed(0).padStart(4)} ms, at most ${Math.max(...times).toFixed(0)}`,
  );
}
console.log(
  `  Slowest ${slowest.toFixed(0)} ms; target ${TARGET} ms: ${slowest <= TARGET ? 'met' : 'missed'}`,
);
await server.close();
