import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { modelFiles, parseCard, readModel } from '../../signals/model-folder.node.ts';
import { scorer as photoScorer } from '../../signals/photos/card.ts';
import { scorer as sensorScorer } from '../../signals/sensors/card.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import { addModel } from '../../store/models.node.ts';
import { dataOptions } from '../../store/options.ts';
import { withStore } from '../../store/store.node.ts';
import { chooseStudy, protocolOf } from '../../store/studies.ts';
import { splitHooks } from '../hooks.ts';
import { COMMAND_LINE } from './studies.node.ts';

const deployOptions = dataOptions.extend({
  /** The folder that `evaluate` wrote for the same model. */
  report: z.string({ error: 'Give the folder that `unlit evaluate` wrote' }).min(1),
});

export type DeployOptions = z.input<typeof deployOptions> & RunHooks;

const judged = z.object({ verdict: z.object({ outcome: z.string() }) });
const metricsSchema = judged.extend({
  signal: z.string(),
  model: z.string(),
  protocol: z.string(),
  simulated: z.boolean(),
  backbone: z.object({ hash: z.string() }).optional(),
  outputs: z.record(z.string(), z.object({ newPeople: judged })).default({}),
});
type Evaluation = z.output<typeof metricsSchema>;

async function readEvaluation(folder: string, { card }: SavedModel): Promise<Evaluation> {
  const file = join(folder, 'metrics.json');
  const fail = (problem: string): never => {
    throw new UnlitError(
      'bad-input',
      problem,
      `Give --report what \`unlit evaluate ${card.signal} --model ${card.model}\` wrote.`,
      { file },
    );
  };
  const metrics = await readFile(file, 'utf8')
    .then((text) => metricsSchema.parse(JSON.parse(text)))
    .catch((error: unknown) => fail(`This is not an evaluation (${messageOf(error).split('\n')[0]}).`));
  if (metrics.signal !== card.signal || metrics.model !== card.model)
    fail(`This evaluates ${metrics.model} on ${metrics.signal}.`);
  if (metrics.protocol !== 'honest') fail('The paper’s protocol does not show how a model does live.');
  return metrics;
}

/** Those that beat their baselines on people whom the model had not seen. */
function provenOutputs(saved: SavedModel, { verdict, outputs }: Evaluation): string[] {
  if (saved.card.signal === 'sensors') {
    parseCard(sensorScorer, saved.card, saved.file);
    return verdict.outcome === 'beats' ? ['risk'] : [];
  }
  const names = parseCard(photoScorer, saved.card, saved.file).outputs.map(({ name }) => name);
  return names.filter((name) => outputs[name]?.newPeople.verdict.outcome === 'beats');
}

/** Offers a photos or sensors model to a study's phones, in the phases that show risk. */
export async function deploy(
  model: string,
  options: DeployOptions,
): Promise<{ id: string; outputs: string[]; phases: string[] }> {
  const { data, study: named, report } = parseOptions(deployOptions, splitHooks(options)[1]);
  const saved = await readModel(model);
  const kind = saved.card.signal;
  if (kind !== 'photos' && kind !== 'sensors')
    throw new UnlitError('bad-model', 'A phone cannot run this model.', 'Give a photos or sensors model.', {
      file: saved.file,
    });
  const evaluation = await readEvaluation(report, saved);
  const outputs = provenOutputs(saved, evaluation);
  if (outputs.length === 0)
    throw new UnlitError(
      'bad-model',
      'No output of this model beat its baselines, so none may be shown.',
      'Collect more data, and evaluate again.',
      { file: saved.file },
    );
  return withStore(data, async (store) => {
    const study = await chooseStudy(store.db, named);
    const { phases, simulated } = (await protocolOf(store.db, study))?.protocol ?? {};
    if (!simulated && (evaluation.simulated || Object(saved.card).trainedOn?.simulated))
      throw new UnlitError(
        'bad-model',
        'A model from simulated data must not be shown to real people.',
        'Use it in a study with simulated: true.',
        { file: saved.file },
      );
    const id = await addModel(
      store,
      study,
      { kind, outputs },
      modelFiles(saved.card, saved.graphs),
      COMMAND_LINE,
      Date.now(),
    );
    return {
      id,
      outputs,
      phases: Object.entries(phases ?? {}).flatMap(([name, { show_risk }]) => (show_risk ? name : [])),
    };
  });
}
