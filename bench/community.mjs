// A community the size of the posts paper's (355,000 posts by 5,435 members), of simulated text.
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { median, quantile } from '../dist/core/numbers.js';
import * as library from '../dist/server/index.node.js';
import { withStore } from '../dist/store/store.node.js';
import { WORK } from './harness.mjs';
import { forumTable, postsModel, signedPost } from './large-forum.mjs';

const POSTS = Number(process.env.BENCH_POSTS ?? 355_000);
const [MEMBERS, DAYS, LABELLED, TARGET] = [5435, 1240, 2120, 300];
const folder = join(WORK, 'community');
const data = join(folder, 'data');

async function prepare() {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'study.yaml'), `${library.protocolTemplate('sensors')}\nsimulated: true\n`);
  await library.saveStudy(join(folder, 'study.yaml'), { data });
  const { version } = await library.registerModel((await postsModel()).model, { data });
  await library.activateModel('posts', version, { data, unproven: true });
}

function caller(url, usual) {
  return async (method, path, body, headers = usual) => {
    const started = performance.now();
    const response = await fetch(`${url}/api/studies/sensors/community${path}`, {
      ...{ method, headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return { ms: performance.now() - started, body: text && JSON.parse(text) };
  };
}

async function webhookOf(call) {
  const { secret } = (await call('POST', '/secret')).body;
  let id = POSTS;
  return () => {
    const { body, headers } = signedPost(++id, secret, Date.now());
    return call('POST', '/discourse', body, headers);
  };
}

/** Keeps writing meanwhile, to show how long the server's own requests wait. */
async function timeUntil(title, webhook, isDone) {
  const [started, waits] = [performance.now(), []];
  do {
    waits.push((await webhook()).ms);
    await setTimeout(250);
  } while (!(await isDone()));
  waits.sort((a, b) => a - b);
  const meanwhile = `${median(waits).toFixed(0)} ms, 99% within ${quantile(waits, 0.99).toFixed(0)} ms`;
  console.log(
    `  ${title}: ${((performance.now() - started) / 1000).toFixed(1)} s; a webhook meanwhile ${meanwhile}`,
  );
}

async function timePages(call) {
  const pages = `/ /support /members /members?search=member1 /member?name=member0 /queue /labels /sources
    /recommendations?name=member0 /recommendations?stage=first-days`;
  let slowest = 0;
  for (const path of pages.split(/\s+/).map((own) => own.replace(/\/$/, ''))) {
    const times = [];
    for (let run = 0; run < 7; run++) times.push((await call('GET', path)).ms);
    slowest = Math.max(slowest, ...times);
    const [usual, most] = [median(times), Math.max(...times)].map((ms) => ms.toFixed(0));
    console.log(`  ${`GET community${path}`.padEnd(50)}${usual.padStart(4)} ms, at most ${most}`);
  }
  console.log(
    `  Slowest ${slowest.toFixed(0)} ms; target ${TARGET} ms: ${slowest <= TARGET ? 'met' : 'missed'}`,
  );
}

export async function forum() {
  console.log(`\nA community of ${POSTS} simulated posts`);
  await prepare();
  const coders = [];
  for (const name of ['First', 'Second'])
    coders.push({ authorization: `Bearer ${await library.setStaff(name, { data, role: 'admin' })}` });
  const posts = await forumTable({ posts: POSTS, members: MEMBERS, days: DAYS, end: Date.now(), seed: 1 });
  const server = await library.serve({ data, port: 0, rateLimit: 1e6, onLog() {} });
  const call = caller(server.url, coders[0]);
  const webhook = await webhookOf(call);

  const upload = `/imports/${randomUUID()}`;
  await call('PUT', `${upload}/posts.jsonl`, posts);
  await call('POST', upload, { format: 'table' });
  await timeUntil('Import', webhook, async () => {
    const [{ state, problem }] = (await call('GET', '/sources')).body.imports;
    if (problem) throw new Error(problem);
    return state === 'done';
  });
  await timeUntil('Scoring', webhook, async () => {
    const { body } = await call('GET', '');
    if (body.problem) throw new Error(body.problem);
    return body.posts >= POSTS;
  });

  // The hardest case for the pages: everybody has opted in.
  await withStore(data, ({ db }) => db.updateTable('forum_members').set({ opted_in: Date.now() }).execute());
  for (let done = 0; done < LABELLED; done += 20)
    for (const post of (await call('GET', '/queue')).body)
      for (const coder of coders) await call('POST', '/labels', { ...post, status: 'quit' }, coder);
  await server.tick();
  await webhook();
  const started = performance.now();
  await server.tick();
  console.log(`  One new post by the busiest member: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  await timePages(call);
  await server.close();
}
