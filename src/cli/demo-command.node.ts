import { once } from 'node:events';
import { Option } from 'commander';
import { BACKBONE } from './flags.node.ts';
import { type AddCommand, runOnServer } from './running.node.ts';

export function addDemoCommand(command: AddCommand): void {
  const port = new Option('--port <n>', 'default: 8080').env('PORT').argParser(Number);
  command('demo', 'serve a simulated study in mid-trial, until Ctrl-C', [port, ...BACKBONE])
    .option('--folder <folder>', 'where the demo keeps its data (default: unlit-demo)')
    .option('--fresh', 'build it anew')
    .action((options) =>
      runOnServer(async (library, hooks) => {
        const { dashboard, app, noPhotos, close } = await library.demo({ ...options, ...hooks });
        if (noPhotos)
          hooks.onNote?.(`There is no photo model. ${noPhotos} With a network, add --fresh to try again.`);
        process.stdout.write(`A simulated trial is running. Ctrl-C stops it.\n\n`);
        process.stdout.write(`  Dashboard:           ${dashboard}\n  A participant’s app: ${app}\n`);
        if (hooks.signal && !hooks.signal.aborted) await once(hooks.signal, 'abort');
        await close();
        return '';
      }),
    );
}
