import { READING } from './flags.node.ts';
import { type AddCommand, asJson, run } from './running.node.ts';
import { ABSTINENCE, EFFECT, POWER } from './trial-flags.node.ts';

const printer = () => import('./print-trial.node.ts');

export function addTrialCommands(command: AddCommand): void {
  command('effect <study>', 'estimate the causal effect of prompts, from a study or a table of decisions', [
    ...EFFECT,
    ...READING,
  ])
    .option('--json', 'print JSON')
    .option('--out <folder>', 'also write report.html and effect.json there')
    .action((study, { json, ...options }) =>
      run(async (api, hooks) => {
        const result = await api.effect(study, { ...options, ...hooks });
        return json ? asJson(result) : (await printer()).describeEffect(result, options.out);
      }),
    );

  command('abstinence <study>', 'seven-day point prevalence and prolonged abstinence at each follow-up', [
    ...ABSTINENCE,
    ...READING,
  ])
    .option('--json', 'print JSON')
    .action((study, { json, ...options }) =>
      run(async (api, hooks) => {
        const result = await api.abstinence(study, { ...options, ...hooks });
        return json ? asJson(result) : (await printer()).describeAbstinence(result);
      }),
    );

  command('power', 'find how many people a micro-randomised trial needs, by simulation', POWER)
    .option('--json', 'print JSON')
    .action(({ json, ...options }) =>
      run(async (api, hooks) => {
        const result = await api.power({ ...options, ...hooks });
        return json ? asJson(result) : (await printer()).describePower(result);
      }),
    );
}
