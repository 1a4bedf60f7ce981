import { type Command, InvalidArgumentError, Option } from 'commander';
import { allOf, countedPeople, fixed, quoteIfOdd } from '../core/text.ts';
import type { ModelVersion } from '../server/index.node.ts';
import { DATA, EVALUATING, FITTING, STUDY } from './flags.node.ts';
import { type AddCommand, asJson, runOnServer } from './running.node.ts';

const AMENDMENT = new Option('--amendment <reason>', 'why, once the trial is frozen');

function versionNumber(text: string): number {
  if (/^v?\d+$/i.test(text)) return Number(text.replace(/^v/i, ''));
  throw new InvalidArgumentError('Give a version from `unlit models`, or 0 for no model.');
}

function describe({ kind, version, active, created, maker, evaluation, erasedSince }: ModelVersion): string {
  const day = new Date(created).toISOString().slice(0, 10);
  const lines = [
    `${kind} ${version}${active ? ', active' : ''}: ${day}, by ${quoteIfOdd(maker)}`,
    evaluation
      ? `${quoteIfOdd(evaluation.headline)} AUC ${fixed(evaluation.auc ?? Number.NaN)}${evaluation.simulated ? ', on simulated data' : ''}.`
      : 'No evaluation is kept.',
    ...(erasedSince > 0 ? [`It may have learned from ${countedPeople(erasedSince)} since erased.`] : []),
  ];
  return `${lines.join('\n  ')}\n`;
}

function describeActive(kind: string, model: ModelVersion | undefined): string {
  if (model) return describe(model);
  return kind.toLowerCase() === 'risk' ? 'The day-one rule is active.\n' : `No ${kind} model is active.\n`;
}

function addRegisterCommands(models: Command): void {
  const command: AddCommand = (usage, description, options) =>
    [...options, ...DATA, ...STUDY].reduce(
      (made, option) => made.addOption(option),
      models.command(usage, { isDefault: usage === 'list' }).description(description),
    );

  command('list', 'show every version, with its verdict', [])
    .option('--json', 'print JSON')
    .action(({ json, ...options }) =>
      runOnServer(async (library) => {
        const versions = await library.listModels(options);
        return json ? asJson(versions) : versions.map(describe).join('') || 'This study has no model yet.\n';
      }),
    );

  command('train <kind>', 'evaluate and train on the study’s data so far, and register the result', [
    ...EVALUATING,
    ...FITTING,
  ]).action((kind, options) =>
    runOnServer(async (library, hooks) => describe(await library.trainModel(kind, { ...options, ...hooks }))),
  );

  command('register <model>', 'add a model folder as the next version, inactive', [])
    .option('--report <folder>', 'what `unlit evaluate` wrote for it')
    .action((model, options) =>
      runOnServer(async (library, hooks) =>
        describe(await library.registerModel(model, { ...options, ...hooks })),
      ),
    );

  command('activate <kind>', 'put a version of risk, sensors, photos or posts into use', [AMENDMENT])
    .argument('<version>', '0 is no model, or for risk the day-one rule', versionNumber)
    .option('--unproven', 'risk and posts: use it although it was not shown to beat its baselines')
    .action((kind, version, options) =>
      runOnServer(async (library) =>
        describeActive(kind, await library.activateModel(kind, version, options)),
      ),
    );

  command('rollback <kind>', 'go back to the version that was active before', [AMENDMENT]).action(
    (kind, options) =>
      runOnServer(async (library) => describeActive(kind, await library.rollBackModel(kind, options))),
  );

  command('delete <kind>', 'remove a version that is not in use, with its files, for good', [])
    .argument('<version>', 'as `unlit models` shows it', versionNumber)
    .action((kind, version, options) =>
      runOnServer(async (library) => {
        await library.deleteModel(kind, version, options);
        return `Deleted ${kind.toLowerCase()} model ${version}.\n`;
      }),
    );
}

export function addModelCommands(command: AddCommand): void {
  addRegisterCommands(
    command('models', 'list, train, register, activate, roll back and delete a study’s models', []),
  );

  command('deploy <model>', 'offer a photos or sensors model to a study’s phones', [
    ...DATA,
    ...STUDY,
    AMENDMENT,
  ])
    .requiredOption('--report <folder>', 'its evaluation; only outputs that beat their baselines are shown')
    .action((model, options) =>
      runOnServer(async (library, hooks) => {
        const { id, outputs, phases } = await library.deploy(model, { ...options, ...hooks });
        const where =
          phases.length > 0 ? `in ${allOf(phases)}` : 'once a phase of the protocol has show_risk: true';
        return `Deployed ${id}. Phones show ${allOf(outputs)} ${where}.\n`;
      }),
    );
}
