import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { quantile } from '../dist/core/numbers.js';
import { serve, setStaff } from '../dist/server/index.node.js';
import { WORK } from './harness.mjs';
import { END, largeStudy, STUDY, tokenOf } from './large-study.mjs';

const PEOPLE = 100;
const IDLE_SECONDS = 10;
const PAUSE = 20;

/** How long a phone waits for its state, while the server is idle and through a whole training job. */
export async function training() {
  const data = join(WORK, 'training');
  rmSync(data, { recursive: true, force: true });
  cpSync(await largeStudy(PEOPLE), data, { recursive: true });
  const staff = await setStaff('Bench', { data, role: 'admin' });
  const server = await serve({ data, port: 0, now: () => END, rateLimit: 1e6, onLog() {} });
  const call = async (path, token, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(server.url + path, { headers, ...(body && { method: 'POST', body }) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  const jobs = (body) => call(`/api/studies/${STUDY}/training`, staff, body);

  async function measure(name, goesOn) {
    const [times, began] = [[], performance.now()];
    const seconds = () => (performance.now() - began) / 1000;
    while (await goesOn(seconds())) {
      const started = performance.now();
      await call('/api/me', tokenOf(times.length % PEOPLE));
      times.push(performance.now() - started);
      await setTimeout(PAUSE);
    }
    const sorted = Float64Array.from(times).sort();
    const [median, high, worst] = [0.5, 0.99, 1].map((share) => quantile(sorted, share).toFixed(1));
    console.log(
      `  ${name.padEnd(16)}median ${median} ms, 99th percentile ${high} ms, worst ${worst} ms, over ${seconds().toFixed(0)} s`,
    );
  }

  console.log(`\nGET /api/me while a risk model trains on ${PEOPLE} simulated people over 90 days`);
  await server.tick();
  await measure('idle', async (seconds) => (await jobs()) && seconds < IDLE_SECONDS);
  await jobs(JSON.stringify({ kind: 'risk' }));
  await measure('during training', async () => (await jobs())[0].ended === null);
  const [{ state, problem }] = await jobs();
  await server.close();
  if (state !== 'done') throw new Error(problem);
}
