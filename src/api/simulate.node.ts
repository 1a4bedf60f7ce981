import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { checkWritable, writeFolder } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { simulatedForum } from '../simulate/forum.ts';
import { type Simulation, simulateOptions } from '../simulate/options.ts';
import { simulatedPhotos } from '../simulate/photos.node.ts';
import { simulatedFiles } from '../simulate/study.ts';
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
  await writeFolder(
    out,
    {
      ...simulatedFiles(simulation, hooks.onProgress),
      ...simulatedPhotos(simulation),
      ...simulatedForum(simulation),
    },
    hooks.signal,
  );
  return simulation;
}
