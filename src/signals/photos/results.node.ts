import { groupRows, take } from '../../core/numbers.ts';
import type { PhotoLabel } from '../../core/records.ts';
import { allOf, anyOf, fixed } from '../../core/text.ts';
import { rank } from '../../evaluation/ranking.ts';
import { pairWeightedAuc, summarise } from '../../evaluation/summary.ts';
import { type Verdict, verdictOn } from '../../evaluation/verdict.ts';
import { agreementWith, aucOnPrompts, byLocation, locationRelations } from './analyses.node.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { GROUPS } from './context.ts';
import type { Dataset } from './dataset.node.ts';
import type { OutputResult, PhotoMetrics } from './metrics.node.ts';
import type { Tested } from './predictions.node.ts';

export const OVERSAMPLED =
  'Smoking risks are relative to how the photos were sampled: a photo at each cigarette makes smoking far more common than it is in life.';

const OUTPUT_PHRASES: Record<PhotoLabel, string> = {
  smoking: 'smoking',
  craving: 'craving',
  permitted: 'whether smoking is permitted',
  outside: 'being outside',
};

/** `models` are those that were asked for, the leading one first. `ablated` is the one refitted without each group. */
export function resultOf(
  dataset: Dataset,
  byOutput: Tested[],
  output: number,
  models: string[],
  ablated: string,
  seed: number,
): OutputResult {
  const tested = byOutput[output];
  const { examples, predictions, rows } = tested;
  const baselines = Object.keys(BASELINE_PHRASES);
  const shown = new Map(
    [...predictions.models].filter(([name]) => models.includes(name) || baselines.includes(name)),
  );
  const summary = summarise(examples, { ...predictions, models: shown }, { rows, baselines, seed });
  const [model] = models;
  const folds = [...groupRows(rows, predictions.fold).values()];
  const withinFolds = (name: string): number =>
    pairWeightedAuc(
      folds.map((own) =>
        rank(take(predictions.models.get(name)?.risk ?? [], own), take(examples.label, own)),
      ),
    );
  const dropped = GROUPS.filter((group) => predictions.models.has(`no-${group}`));
  return {
    auc: summary.models[model].auc,
    averagePrecision: summary.models[model].averagePrecision,
    photosAdd: summary.comparisons.filter(
      (found) => found.model === model && found.baseline === 'no-image',
    )[0].outcome,
    verdict: verdictOn(summary, model, `the photo model (${model})`, BASELINE_PHRASES),
    ...summary,
    ablation: Object.fromEntries(
      dropped.map((group) => [group, withinFolds(ablated) - withinFolds(`no-${group}`)]),
    ),
    locations: byLocation(dataset, tested, model),
    relations: locationRelations(dataset, tested, model, seed),
    agreement: agreementWith(dataset, byOutput, output, model, seed),
    aucOnPrompts: aucOnPrompts(dataset, tested, model),
  };
}

/** Says for which outputs photos add anything, on new people. */
export function overallVerdict(outputs: PhotoMetrics['outputs']): Verdict {
  const entries = Object.entries(outputs).map(([name, own]) => ({
    phrase: OUTPUT_PHRASES[name as PhotoLabel],
    ...own,
  }));
  const where = (outcome: Verdict['outcome']): string[] =>
    entries.filter(({ newPeople }) => newPeople.photosAdd === outcome).map(({ phrase }) => phrase);
  const [helps, unclear, nothing, tooFew] = [
    where('beats'),
    where('mixed'),
    where('does-not-beat'),
    where('too-few-people'),
  ];
  const sentences = [
    helps.length > 0 && `On new people, photos help to predict ${allOf(helps)}.`,
    nothing.length > 0 && `Photos add nothing to ${anyOf(nothing)}.`,
    unclear.length > 0 && `It is unclear whether they add to ${anyOf(unclear)}.`,
    tooFew.length > 0 && `There are too few people to judge ${anyOf(tooFew)}.`,
  ];
  const [{ phrase, newPeople, personalised }] = entries;
  const later = personalised ? ` On known people’s later photos the AUC is ${fixed(personalised.auc)}.` : '';
  return {
    outcome: newPeople.photosAdd,
    headline: sentences.filter(Boolean).join(' '),
    detail: `For ${phrase}: ${newPeople.verdict.headline.replace(/^T/, 't')} ${newPeople.verdict.detail}${later}`,
  };
}
