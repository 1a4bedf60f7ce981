import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { checkWritable, type Files, withScratch, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { simulatedForum } from '../simulate/forum.ts';
import { type Simulation, simulateOptions } from '../simulate/options.ts';
import { simulatedPhotos } from '../simulate/photos.node.ts';
import { simulatedFiles } from '../simulate/study.ts';
import { simulatedTrial } from '../simulate/trial/files.node.ts';
import { listFolder } from '../study/folder.node.ts';
import { readSettings } from '../study/settings.node.ts';
import { splitHooks } from './hooks.ts';

export type SimulateOptions = z.input<typeof simulateOptions> & RunHooks & { out: string };

async function refuseRealStudy(out: string): Promise<void> {
  if (!existsSync(out)) return;
  const { tables, settings } = await listFolder(out);
  if ((Object.keys(tables).length === 0 && !settings) || (await readSettings(settings)).simulated) return;
  throw new UnlitError(
    'bad-output',
    'This folder holds a study that is not simulated.',
    'Give --out a new folder.',
    { file: out },
  );
}

/** Writes a seeded, simulated study to `out`, and returns the settings that made it. */
export async function simulate(options: SimulateOptions): Promise<Simulation> {
  const [hooks, { out, ...settings }] = splitHooks(options);
  const simulation = parseOptions(simulateOptions, settings);
  await checkWritable(out);
  await refuseRealStudy(out);
  if (simulation.trial && simulation.afterDays === 0)
    throw new UnlitError('usage', 'In a trial, people quit.', 'Give --after-days of 1 or more.');
  const others = simulation.trial ? { ...simulation, photoDays: 0, members: 0 } : simulation;
  // An earlier simulation in this folder may have been of the other kind.
  const filesWith = (scratch: string): Files => ({
    'sensors.csv': null,
    'decisions.csv': null,
    ...(simulation.trial
      ? simulatedTrial(simulation, scratch, hooks.onProgress)
      : simulatedFiles(simulation, hooks.onProgress)),
    ...simulatedPhotos(others),
    ...simulatedForum(others),
  });
  await withScratch(out, (scratch) => writeFolder(out, filesWith(scratch), hooks.signal));
  return simulation;
}
