import type { RunHooks } from '../core/progress.ts';

const BAR_WIDTH = 24;
/** A log gets a line now and then; a terminal's one line is redrawn. */
const REDRAW_MS = { terminal: 100, log: 10_000 };
const CLEAR_LINE = '\r\u001b[K';

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function progressLine(share: number, secondsLeft: number | undefined): string {
  const filled = Math.floor(share * BAR_WIDTH);
  const left = secondsLeft === undefined ? '' : `, about ${duration(secondsLeft)} left`;
  return `[${'#'.repeat(filled)}${'-'.repeat(BAR_WIDTH - filled)}] ${Math.floor(100 * share)}%${left}`;
}

/** Runs a library call with notes and progress on stderr, and stops it cleanly on Ctrl-C. */
export async function inTerminal<T>(call: (hooks: RunHooks) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const clear = stderr.isTTY ? CLEAR_LINE : '';
  let first: { at: number; share: number } | undefined;
  let last = 0;
  let drawnAt = performance.now();
  const onProgress = (share: number): void => {
    const now = performance.now();
    // A fall means that a new stage has begun, with a pace of its own.
    if (!first || share < last) first = { at: now, share };
    last = share;
    if (now - drawnAt < REDRAW_MS[stderr.isTTY ? 'terminal' : 'log']) return;
    drawnAt = now;
    const elapsed = (now - first.at) / 1000;
    const line = progressLine(
      share,
      elapsed > 1 ? (elapsed * (1 - share)) / (share - first.share) : undefined,
    );
    stderr.write(stderr.isTTY ? clear + line : `${line}\n`);
  };
  // Once only: a second Ctrl-C ends the process at once.
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await call({
      signal: controller.signal,
      onProgress,
      onNote: (note) => stderr.write(`${clear}${note}\n`),
    });
  } finally {
    stderr.write(clear);
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}
