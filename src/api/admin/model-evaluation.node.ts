// Reads what `evaluate` wrote, for the register. It leaves predictions.csv, which names people.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UnlitError } from '../../core/errors.ts';
import type { Files } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import type { ModelCard } from '../../signals/signal.node.ts';
import {
  type EvaluationGist,
  figure,
  figures,
  METRICS_FILE,
  REPORT_FILE,
} from '../../store/model-versions.node.ts';
import { mixesPeople } from './training-options.ts';

const judged = z.object({
  verdict: z.object({
    outcome: z.string(),
    headline: z.string().default(''),
    detail: z.string().default(''),
  }),
});
const result = z.object({
  data: z.object({ people: figure, rows: figure, positives: figure }).prefault({}),
});
const metricsSchema = judged.extend({
  ...result.shape,
  signal: z.string(),
  model: z.string(),
  protocol: z.string(),
  simulated: z.boolean(),
  models: z.record(z.string(), figures).default({}),
  baselines: z.record(z.string(), figures).default({}),
  output: z.string().default(''),
  outputs: z.record(z.string(), z.object({ newPeople: judged.extend(result.shape) })).default({}),
  settings: z
    .object({ showPhotos: z.number().default(0), label: z.string().optional(), split: z.string().optional() })
    .prefault({}),
});
type Metrics = z.output<typeof metricsSchema>;

export interface Evaluation {
  gist: EvaluationGist;
  /** The photo outputs that beat their baselines on people whom the model had not seen. */
  proven: string[];
  files: Files;
}

function gistOf(metrics: Metrics, hasReport: boolean): EvaluationGist {
  const baselines = Object.values(metrics.baselines).flatMap(({ auc }) => auc ?? []);
  return {
    ...metrics.verdict,
    ...(metrics.outputs[metrics.output]?.newPeople ?? metrics).data,
    ...figures.parse(metrics.models[metrics.model] ?? {}),
    baselineAuc: baselines.length > 0 ? Math.max(...baselines) : null,
    method: metrics.model,
    simulated: metrics.simulated,
    hasReport,
  };
}

export async function readEvaluation(folder: string, card: ModelCard, hooks: RunHooks): Promise<Evaluation> {
  const [file, reportFile] = [join(folder, 'metrics.json'), join(folder, 'report.html')];
  const fail = (problem: string): never => {
    throw new UnlitError(
      'bad-input',
      problem,
      `Give --report what \`unlit evaluate ${card.signal} --model ${card.model}\` wrote.`,
      { file },
    );
  };
  const { text, metrics } = await readFile(file, 'utf8')
    .then((read) => ({ text: read, metrics: metricsSchema.parse(JSON.parse(read.trim())) }))
    .catch((error: unknown) => {
      const reason = error instanceof z.ZodError ? `at ${error.issues[0].path.join('.')}` : messageOf(error);
      return fail(`This is not an evaluation (${reason.split('\n')[0]}).`);
    });
  if (metrics.signal !== card.signal || metrics.model !== card.model)
    fail(`This evaluates ${metrics.model} on ${metrics.signal}.`);
  if (metrics.protocol !== 'honest') fail('The paper’s protocol does not show how a model does live.');
  if (mixesPeople(metrics.settings.split))
    fail(`With --split ${metrics.settings.split}, this does not show how the model does on new people.`);
  if (metrics.settings.label) fail('This evaluates another label than the model gives.');
  const hasPhotos = metrics.settings.showPhotos > 0;
  if (hasPhotos) hooks.onNote?.('The report is not kept: it shows photos, which an erasure could not reach.');
  const report = !hasPhotos && existsSync(reportFile) ? await readFile(reportFile) : null;
  return {
    gist: gistOf(metrics, report !== null),
    proven: Object.keys(metrics.outputs).filter(
      (name) => metrics.outputs[name].newPeople.verdict.outcome === 'beats',
    ),
    files: { [METRICS_FILE]: text, [REPORT_FILE]: report },
  };
}
