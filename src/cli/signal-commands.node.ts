import type { SignalName } from '../api/index.node.ts';
import { counted } from '../core/text.ts';
import { BACKBONE, EVALUATING, FITTING, JOBS, POINTS, READING, RECOMMENDING, WORKERS } from './flags.node.ts';
import { type AddCommand, asCsv, asJson, run } from './running.node.ts';

export function addSignalCommands(command: AddCommand): void {
  command(
    'evaluate <signal> <study>',
    'cross-validate a signal (sensors, photos, posts or risk) and write a report',
    [...EVALUATING, ...FITTING, ...READING, ...WORKERS],
  )
    .requiredOption('--out <folder>', 'where to write report.html, metrics.json and predictions.csv')
    .action((signal, study, options) =>
      run(async (api, hooks, print) =>
        print.describeEvaluation(
          await api.evaluate(signal as SignalName, study, { ...options, ...hooks }),
          options.out,
        ),
      ),
    );

  command('train <signal> <study>', 'fit a signal on the whole study and write a model folder', [
    ...FITTING,
    ...READING,
    ...WORKERS,
  ])
    .requiredOption('--out <model>', 'folder to write')
    .action((signal, study, options) =>
      run(async (api, hooks, print) =>
        print.describeModel(await api.train(signal, study, { ...options, ...hooks }), options.out),
      ),
    );

  command(
    'predict <model> <study>',
    'score a study, a bare table, a photo or a folder of photos; CSV on stdout',
    [...JOBS, ...POINTS, ...READING],
  )
    .option('--heat-maps <folder>', 'photos: write which part of each drove its score')
    .option(
      '--explain',
      'posts: add all three chances, the days of abstinence stated, and the words that decided; risk: add the reasons',
    )
    .action((model, study, options) =>
      run(async (api, hooks) => asCsv(await api.predict(model, study, { ...options, ...hooks }))),
    );
}

export function addPhotoCommands(command: AddCommand): void {
  command('personalise <model> <study>', 'adapt a photos model to one person’s labelled photos', [
    ...JOBS,
    ...READING,
  ])
    .option('--participant <id>', 'whose photos, if the study has several people')
    .requiredOption('--out <model>', 'folder to write')
    .action((model, study, options) =>
      run(async (api, hooks) => {
        await api.personalise(model, study, { ...options, ...hooks });
        return `Personalised model: ${options.out}\n`;
      }),
    );

  command('features <study>', 'compute each photo’s features once, for later runs to reuse', [
    ...BACKBONE,
    ...JOBS,
    ...READING,
  ])
    .requiredOption('--out <folder>', 'where to write photo_features.jsonl; usually the study')
    .action((study, options) =>
      run(async (api, hooks) => {
        const { length } = await api.photoFeatures(study, { ...options, ...hooks });
        return `Wrote the features of ${counted(length, 'photo')} to ${options.out}\n`;
      }),
    );
}

export function addPostCommands(command: AddCommand): void {
  command(
    'timelines <model> <study>',
    'each author’s attempts and relapses, from a posts model; CSV on stdout',
    [...JOBS, ...READING],
  )
    .option('--author <name>', 'only this author’s')
    .option('--json', 'print JSON, with the posts of each attempt')
    .action((model, study, { json, ...options }) =>
      run(async (api, hooks, print) => {
        const timelines = await api.timelines(model, study, { ...options, ...hooks });
        return json ? asJson(timelines) : asCsv(print.attemptRows(timelines));
      }),
    );

  command('recommend <model> <study>', 'posts for one author to read, from a posts model', [
    ...RECOMMENDING,
    ...JOBS,
    ...READING,
  ])
    .requiredOption('--author <name>', 'whom to recommend to')
    .option('--json', 'print JSON')
    .action((model, study, { json, ...options }) =>
      run(async (api, hooks, print) => {
        const found = await api.recommend(model, study, { ...options, ...hooks });
        return json ? asJson(found) : print.describeRecommendations(found);
      }),
    );

  command('lexicon', 'print the smoking lexicon as YAML, to edit and pass to --lexicon', []).action(() =>
    run(async () => {
      const { SMOKING_LEXICON } = await import('../api/index.node.ts');
      return (await import('yaml')).stringify(SMOKING_LEXICON);
    }),
  );
}
