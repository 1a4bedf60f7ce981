import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { activateVersion } from '../../store/model-activation.node.ts';
import { runsOnPhones } from '../../store/schema/training.ts';
import { protocolOf } from '../../store/studies.ts';
import { splitHooks } from '../hooks.ts';
import { inStudy } from './in-study.node.ts';
import { readCandidate, registerCandidate } from './model-intake.node.ts';
import { changeOptions } from './register.node.ts';

const deployOptions = changeOptions.extend({
  /** The folder that `evaluate` wrote for the same model. */
  report: z.string({ error: 'Give the folder that `unlit evaluate` wrote' }).min(1),
});

export type DeployOptions = z.input<typeof deployOptions> & RunHooks;

/** Registers and activates a photos or sensors model, which phones then run in the phases that show risk. */
export async function deploy(
  model: string,
  options: DeployOptions,
): Promise<{ id: string; version: number; outputs: string[]; phases: string[] }> {
  const [hooks, given] = splitHooks(options);
  const { report, actor, amendment, now, ...where } = parseOptions(deployOptions, given);
  const candidate = await readCandidate(model, report, hooks);
  const { kind, saved } = candidate;
  if (!runsOnPhones(kind))
    throw new UnlitError(
      'bad-model',
      'A phone cannot run this model.',
      'Give a photos or sensors model, or use `unlit models register`.',
      { file: saved.file },
    );
  return inStudy(where, async (store, study) => {
    const change = { actor, amendment, now: now() };
    const { id, version, outputs } = await registerCandidate(store, study, candidate, change, (db, added) =>
      activateVersion(db, study, kind, added.version, change),
    );
    const phases = Object.entries((await protocolOf(store.db, study))?.protocol.phases ?? {});
    return {
      id,
      version,
      outputs,
      phases: phases.flatMap(([name, { show_risk }]) => (show_risk ? name : [])),
    };
  });
}
