import { once } from 'node:events';
import { counted } from '../core/text.ts';
import { DATA, group, LEASE, METRICS, number } from './flags.node.ts';
import { type AddCommand, runOnServer } from './running.node.ts';

const WORKING = group('Options:', [
  ['--jobs <n>', 'fits at once (default: one a core, as memory allows)', number],
]);

export function addWorkerCommand(command: AddCommand): void {
  command('worker', 'do the servers’ background work until Ctrl-C; it needs PostgreSQL', [
    ...DATA,
    ...WORKING,
    ...LEASE,
    ...METRICS,
  ]).action((options) =>
    runOnServer(async (library, { signal }) => {
      const { jobs, close } = await library.work(options);
      process.stdout.write(`Working, with up to ${counted(jobs, 'fit')} at once.\n`);
      if (signal && !signal.aborted) await once(signal, 'abort');
      await close();
      return '';
    }),
  );
}
