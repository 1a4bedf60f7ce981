import { useCallback, useEffect, useState } from 'react';
import type { Status } from '../../../../core/records.ts';
import type { QueuedPost } from '../../../../server/community/contract.ts';
import { useTask } from '../../../common/task.ts';
import { ask, hasCode, useStudy } from '../../kit.ts';
import { CODES, queryOf } from './words.ts';

export interface Queue {
  /** Undefined until the first have come. */
  posts?: QueuedPost[];
  /** What became of the last key. */
  told: string;
  /** How many labels have been given since the page was opened. */
  count: number;
  problem?: string;
  label(status: Status): void;
  /** Undefined if there is nothing to take back. */
  undo?(): void;
  reload(): void;
}

/** Holds a batch of posts, so that the one being read never changes under the coder. */
export function useQueue(): Queue {
  const path = `${useStudy().api}/community`;
  const [posts, setPosts] = useState<QueuedPost[]>();
  const [done, setDone] = useState<QueuedPost[]>([]);
  const [told, tell] = useState('');
  const { problem, run } = useTask();
  const load = useCallback(async () => setPosts(await ask<QueuedPost[]>('GET', `${path}/queue`)), [path]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `run` is another function on each render
  useEffect(() => void run(load), [load]);

  async function label(status: Status): Promise<void> {
    const [current, ...rest] = posts ?? [];
    if (!current) return;
    try {
      await ask('POST', `${path}/labels`, { post: current.post, wording: current.wording, status });
      setDone([...done, current]);
      tell(`Saved as “${CODES[status].name.toLowerCase()}”.`);
    } catch (error) {
      if (!hasCode(error, 'conflict')) throw error;
      tell('That post had since been edited, deleted or settled, so your label was not needed.');
    }
    if (rest.length > 0) setPosts(rest);
    else await load();
  }

  async function undo(): Promise<void> {
    const last = done[done.length - 1];
    await ask('DELETE', `${path}/labels${queryOf({ post: last.post })}`).catch((error: unknown) => {
      if (hasCode(error, 'conflict')) setDone(done.slice(0, -1));
      throw error;
    });
    setDone(done.slice(0, -1));
    setPosts([last, ...(posts ?? [])]);
    tell('Your label was taken back.');
  }

  return {
    posts,
    told,
    count: done.length,
    problem,
    label: (status) => run(() => label(status)),
    undo: done.length > 0 ? () => run(undo) : undefined,
    reload: () => run(load),
  };
}
