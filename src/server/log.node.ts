import type { Meter } from './metrics/meter.ts';
import type { Services } from './route.ts';

export interface Logging {
  /** The clock, for simulations. */
  now?: () => number;
  /** Gets each line of the log. By default they go to stderr as JSON. */
  onLog?: (entry: object) => void;
}

function toStderr(entry: object): void {
  process.stderr.write(`${JSON.stringify(entry)}\n`);
}

export function logFor(now: () => number, meter: Meter, onLog = toStderr): Services['log'] {
  return (event, details) => {
    if (event === 'error') meter.failed(Object(details).job ?? 'request');
    onLog({ time: new Date(now()).toISOString(), event, ...details });
  };
}
