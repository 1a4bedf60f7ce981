import { z } from 'zod';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf, counted } from '../../core/text.ts';
import { VERSION } from '../../core/version.node.ts';
import { openStudy } from '../../study/study.node.ts';
import { type Analysis, analyse, type Plan, USUAL_NUMERATOR } from '../../trial/effect/analysis.ts';
import { splitHooks } from '../hooks.ts';
import { readDecisions } from './decisions.node.ts';
import { type EffectSettings, effectOptions } from './effect-options.ts';
import { protocolPart } from './protocol-part.node.ts';

export type EffectOptions = z.input<typeof effectOptions> & RunHooks;

export interface Effect extends Analysis {
  simulated: boolean;
  /** Whether this is the analysis that study.yaml names; null if it names none. */
  primary: boolean | null;
  /** Available or not. */
  decisionPoints: number;
  settings: Omit<EffectSettings, 'out'>;
  unlit: string;
}

const planned = z.object({
  intervention: z
    .object({ analysis: effectOptions.pick({ moderators: true, controls: true }).prefault({}) })
    .optional(),
});

function differences(settings: EffectSettings & Plan, frozen: Plan, usualMethod: boolean): string[] {
  const differs = (role: 'moderators' | 'controls'): boolean =>
    [...new Set(settings[role])].sort().join() !== [...new Set(frozen[role])].sort().join();
  const usual = effectOptions.parse({});
  return [
    ...(['moderators', 'controls'] as const).filter(differs),
    ...(['outcome', 'treated', 'available', 'probability', 'correction'] as const).filter(
      (name) => settings[name] !== usual[name],
    ),
    ...(settings.numerator === USUAL_NUMERATOR ? [] : ['numerator']),
    ...(usualMethod ? [] : ['method']),
  ];
}

/** The causal effect of the prompts in a micro-randomised trial, from a study folder or a table of decisions. */
export async function effect(path: string, options: EffectOptions = {}): Promise<Effect> {
  const [hooks, given] = splitHooks(options);
  const { out, ...asked } = parseOptions(effectOptions, given);
  if (out) await checkWritable(out);
  const study = await openStudy(path, { ...asked, ...hooks, bare: 'decisions' });
  const named = protocolPart(study, planned).intervention?.analysis;
  const frozen = { moderators: named?.moderators ?? [], controls: named?.controls ?? [] };
  const settings = {
    ...asked,
    moderators: asked.moderators ?? frozen.moderators,
    controls: asked.controls ?? frozen.controls,
  };
  const covariates = [...new Set([...settings.moderators, ...settings.controls])];
  const { points, count, repeats } = await readDecisions(study, { ...settings, ...hooks }, covariates);
  const analysis = analyse(points, settings);

  const changed = named
    ? differences(settings, frozen, analysis.method === (analysis.binary ? 'emee' : 'wcls'))
    : [];
  if (changed.length > 0)
    analysis.warnings.unshift(
      `This is not the primary analysis in study.yaml: it differs in its ${allOf(changed)}.`,
    );
  if (repeats > 0) hooks.onNote?.(`Skipped ${counted(repeats, 'row')} that repeated a decision point.`);
  for (const warning of analysis.warnings) hooks.onNote?.(warning);
  const result: Effect = {
    simulated: study.settings.simulated,
    primary: named ? changed.length === 0 : null,
    decisionPoints: count,
    ...analysis,
    settings: { ...settings, method: analysis.method },
    unlit: VERSION,
  };
  if (out) {
    // Plotting takes longer to load than most analyses take to run.
    const { effectReport } = await import('./effect-report.node.ts');
    const files = {
      'report.html': effectReport(result),
      'effect.json': `${JSON.stringify(result, null, 2)}\n`,
    };
    await writeFolder(out, files, hooks.signal);
  }
  return result;
}
