import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { messageOf } from '../../core/errors.ts';
import { Pool } from '../../core/pool.node.ts';
import { MINUTE } from '../../core/time.ts';
import { audit } from '../../store/audit.node.ts';
import { type CommunityRow, NO_MODEL, noteChange, setCommunity } from '../../store/community/communities.ts';
import { linksOf } from '../../store/community/links.ts';
import { unlink } from '../../store/community/members.ts';
import { dropAbandoned, dropUpload, uploadPrefix } from '../../store/community/uploaded.node.ts';
import { download } from '../../store/downloading.node.ts';
import { forForums } from '../../store/locking.ts';
import { activeModels } from '../../store/models.node.ts';
import { newScratch } from '../../store/scratch.node.ts';
import type { Db } from '../../store/tables.ts';
import type { Chore, Services } from '../route.ts';
import { CHORE } from './contract.ts';
import type { Result, Task } from './worker.node.ts';

const RETRY_AFTER = 5 * MINUTE;

async function activePostsModel(db: Db, study: string): Promise<string> {
  return (await activeModels(db, study)).find(({ kind }) => kind === 'posts')?.id ?? NO_MODEL;
}

export function isBehind(
  own: Pick<CommunityRow, 'changes' | 'refreshed' | 'scored_with'>,
  model: string,
): boolean {
  return own.changes !== own.refreshed || own.scored_with !== model;
}

/** A process for each task, so that a large one's memory is given back. */
async function inChild(
  { store, now, log }: Services,
  task: Pick<Task, 'study' | 'upload'>,
  signal: AbortSignal,
): Promise<Result> {
  const pool = new Pool<Task, Result>(createRequire(import.meta.url).resolve('#community-worker'), signal);
  pool.open(1, []);
  return pool
    .run({ ...task, location: store.location, ahead: now() - Date.now() }, 1, () => undefined)
    .catch((error: unknown) => {
      if (!signal.aborted) log('error', { job: CHORE, error: messageOf(error) });
      return {
        problem: 'The server could not finish this, perhaps for lack of memory. Its log has the cause.',
      };
    })
    .finally(() => pool.close());
}

async function runImports(services: Services, signal: AbortSignal): Promise<void> {
  const { store } = services;
  const waiting = await store.db
    .selectFrom('forum_imports')
    .select(['id', 'study', 'settings'])
    .where('state', '=', 'waiting')
    .orderBy('created')
    .execute();
  const needed = waiting.map(({ study, id }) => uploadPrefix(study, id));
  await dropAbandoned(store, needed, services.now());
  for (const { id, study, settings } of waiting) {
    const folder = await newScratch(store);
    const { report, problem } = await download(store.blobs, uploadPrefix(study, id), folder, { signal })
      .then(() => inChild(services, { study, upload: { folder, settings: JSON.parse(settings) } }, signal))
      .finally(() => rm(folder, { recursive: true, force: true }));
    // It starts again, here or in another process.
    if (signal.aborted) return;
    await store.db
      .updateTable('forum_imports')
      .set({ state: report ? 'done' : 'failed', report: JSON.stringify(report ?? problem) })
      .where('id', '=', id)
      .execute();
    await dropUpload(store, uploadPrefix(study, id));
  }
}

export async function dropEndedLinks(db: Db, study: string, now: number): Promise<void> {
  for (const { author, participant } of (await linksOf(db, study, now)).ended) {
    await unlink(db, study, author);
    await noteChange(db, study, [author]);
    await audit(db, now, { actor: 'server', action: 'end forum link', study, participant });
  }
}

export function upkeep(services: Services): Chore {
  const { store, now } = services;
  const failures = new Map<string, { model: string; time: number }>();
  return {
    name: CHORE,
    async run(signal) {
      await runImports(services, signal);
      const communities = await store.db
        .selectFrom('communities')
        .select(['study', 'changes', 'refreshed', 'scored_with'])
        .execute();
      for (const { study, ...own } of communities) {
        await forForums(store.db, (db) => dropEndedLinks(db, study, now()));
        const model = await activePostsModel(store.db, study);
        const failure = failures.get(study);
        if (!isBehind(own, model) || (failure?.model === model && now() - failure.time < RETRY_AFTER))
          continue;
        const { problem } = await inChild(services, { study }, signal);
        if (signal.aborted) return;
        if (!problem) continue;
        failures.set(study, { model, time: now() });
        await setCommunity(store.db, study, { problem });
      }
    },
  };
}
