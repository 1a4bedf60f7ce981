import { allOf, anyOf, capitalise, fixed } from '../core/text.ts';
import { type Comparison, FEWEST_TO_JUDGE } from './comparison.ts';
import type { ModelFigures, Summary } from './summary.ts';

export interface Verdict {
  outcome: Comparison['outcome'];
  headline: string;
  /** The figures behind the headline. */
  detail: string;
}

/** A baseline's name as it reads in a sentence. */
export type Phrases = Readonly<Record<string, string>>;

const POOLING_GAP = 0.02;

export function withInterval(value: number, [low, high]: readonly number[], format = fixed): string {
  return `${format(value)} (${format(low)} to ${format(high)})`;
}

function headlineFor(comparisons: Comparison[], subject: string, phrases: Phrases): Omit<Verdict, 'detail'> {
  const named = (outcome: Comparison['outcome']): string[] =>
    comparisons.filter((found) => found.outcome === outcome).map(({ baseline }) => phrases[baseline]);
  const [beaten, mixed, unbeaten] = [named('beats'), named('mixed'), named('does-not-beat')];
  const start = capitalise(subject);
  if (named('too-few-people').length > 0) {
    const headline = `Too few people to tell whether ${subject} beats the baselines: that takes at least ${FEWEST_TO_JUDGE} with events.`;
    return { outcome: 'too-few-people', headline };
  }
  if (unbeaten.length > 0)
    return { outcome: 'does-not-beat', headline: `${start} does not beat ${anyOf(unbeaten)}.` };
  if (mixed.length > 0)
    return { outcome: 'mixed', headline: `${start} does not clearly beat ${anyOf(mixed)}.` };
  return { outcome: 'beats', headline: `${start} beats ${allOf(beaten)}.` };
}

/** Says in words how `model` stands against the baselines. `group` is what rows were grouped by. */
export function verdictOn(
  summary: Summary,
  model: string,
  subject: string,
  phrases: Phrases,
  group = 'a person',
): Verdict {
  const within = ({ aucWithinPeople }: ModelFigures): string =>
    Number.isNaN(aucWithinPeople) ? '' : `, and ${fixed(aucWithinPeople)} within ${group}`;
  const own = summary.models[model];
  const [strongest, rival] = Object.entries(summary.baselines).reduce((a, b) =>
    b[1].aucWithinFolds > a[1].aucWithinFolds ? b : a,
  );
  const caveat =
    own.aucWithinFolds - own.auc > POOLING_GAP
      ? ` Within folds the AUC is ${fixed(own.aucWithinFolds)}; pooling lowers it, as the folds differ in how common events are.`
      : '';
  return {
    ...headlineFor(
      summary.comparisons.filter((found) => found.model === model),
      subject,
      phrases,
    ),
    detail:
      `AUC ${withInterval(own.auc, own.aucInterval)}${within(own)}. ` +
      `The strongest baseline, ${phrases[strongest]}, reaches ${fixed(rival.auc)}${within(rival)}.${caveat}`,
  };
}
