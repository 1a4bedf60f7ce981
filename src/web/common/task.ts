import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';

export interface Task {
  busy: boolean;
  problem?: string;
  /** Does nothing while an earlier run is going. */
  run(work: () => Promise<unknown>): void;
}

function explain(error: unknown): string {
  return error instanceof DOMException && error.name === 'QuotaExceededError'
    ? 'Your phone is out of space, so this was not saved. Free some and try again.'
    : messageOf(error);
}

export function useTask(): Task {
  const [status, setStatus] = useState<Omit<Task, 'run'>>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setStatus({ busy: true });
    const problem = await work().then(() => undefined, explain);
    running.current = false;
    setStatus({ busy: false, problem });
  }
  return { ...status, run };
}

/** Calls `load` on opening, and again whenever it is another function. */
export function useLoaded<Value>(load: () => Promise<Value>): { value?: Value; problem?: string } {
  const [result, setResult] = useState({});
  useEffect(() => {
    let wanted = true;
    void load()
      .then(
        (value) => ({ value }),
        (error) => ({ problem: explain(error) }),
      )
      .then((outcome) => wanted && setResult(outcome));
    return () => {
      wanted = false;
    };
  }, [load]);
  return result;
}
