import { useEffect, useState } from 'react';
import { type ApiError, hasCode } from '../../common/api-error.ts';
import { useSignal } from '../../common/signal.ts';
import { ask, revision } from './api.ts';

export interface Query<Data> {
  data?: Data;
  error?: ApiError;
}

/**
 * Reads `path`, and again after any change, and every `refreshMs` while the tab is visible. What it last read
 * stays on show meanwhile. With `keep` it does so for a new path too, as when paging. No path reads nothing.
 */
export function useApi<Data>(
  path: string | undefined,
  { refreshMs, keep = false }: { refreshMs?: number; keep?: boolean } = {},
): Query<Data> {
  const [result, setResult] = useState<Query<Data> & { path?: string }>({});
  const changes = useSignal(revision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change is the reason to read again
  useEffect(() => {
    if (path === undefined) return undefined;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const later = (): void => {
      if (refreshMs) timer = setTimeout(() => (document.hidden ? later() : read()), refreshMs);
    };
    async function read(): Promise<void> {
      const query: Query<Data> = await ask<Data>('GET', path as string, undefined, stop.signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (stop.signal.aborted) return;
      // A moment offline must not take a page, with whatever was typed into it, off the screen.
      const isPassing = hasCode(query.error, 'unreachable', 'too-many');
      setResult((last) => ({ ...(isPassing && last.path === path && last), ...query, path }));
      later();
    }
    void read();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, refreshMs, changes]);
  return result.path === path || (keep && path !== undefined) ? result : {};
}
