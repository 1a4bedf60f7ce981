import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { HOUR } from '../dist/core/time.js';
import { NO_METER } from '../dist/server/metrics/meter.js';
import { openPusher } from '../dist/server/prompts/push.node.js';
import { prompts } from '../dist/server/prompts/round.node.js';
import { support } from '../dist/server/support/index.node.js';
import { withStore } from '../dist/store/store.node.js';
import { mockPushService } from '../e2e/support/push.mjs';
import { WORK } from './harness.mjs';
import { END, largeStudy } from './large-study.mjs';

const PEOPLE = Number(process.env.BENCH_PEOPLE ?? 10_000);
const DAYS = 14;
/** When people are awake in all four of the study's time zones. */
const FIRST = END + 15 * HOUR;

async function timed(label, work) {
  const delay = monitorEventLoopDelay();
  delay.enable();
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const note = await work();
  const [seconds, { user, system }] = [(performance.now() - started) / 1000, process.cpuUsage(cpu)];
  delay.disable();
  const costs = `${((user + system) / 1e6).toFixed(1)} s of CPU, longest stall ${Math.round(delay.max / 1e6)} ms`;
  console.log(`  ${label.padEnd(44)}${seconds.toFixed(2).padStart(6)} s (${costs})  ${note}`);
}

export async function decisions() {
  const data = join(WORK, 'decisions');
  rmSync(data, { recursive: true, force: true });
  cpSync(await largeStudy(PEOPLE, join(WORK, `fortnight-${PEOPLE}`), DAYS), data, { recursive: true });
  const mock = await mockPushService();
  console.log(`\nA decision round for ${PEOPLE} simulated people with ${DAYS} days of records; target 10 s`);
  await withStore(data, async (store) => {
    let now = FIRST;
    const { signal } = new AbortController();
    const services = {
      store,
      now: () => now,
      log() {},
      meter: NO_METER,
      wake() {},
      pusher: await openPusher(store.db, { pushOrigins: [mock.origin] }),
    };
    const [[deciding], [pushing]] = [support, prompts].map((feature) => feature.chores(services));
    const push = JSON.stringify(mock.subscription);
    await store.db.updateTable('participants').set({ push, next_decision: now, planned: now }).execute();
    // The made-up risks of the past are not on the scale of real ones.
    await store.db.updateTable('decisions').set({ model: 'made-up' }).execute();
    await store.db
      .updateTable('prompts')
      .set({ push_after: null })
      .where('push_after', 'is not', null)
      .execute();
    for (const label of ['with nothing kept, from every record', 'an hour later', 'two hours later']) {
      await timed(`Deciding, ${label}`, async () => {
        await deciding.run(signal);
        const rows = await store.db
          .selectFrom('participants')
          .select('next_decision')
          .where('next_decision', '>', now)
          .execute();
        return `${rows.length} people`;
      });
      mock.got.length = 0;
      await timed('  then pushing, to a local mock', () =>
        pushing.run(signal).then(() => `${mock.got.length} pushes`),
      );
      now += HOUR;
    }
  });
  mock.close();
}
