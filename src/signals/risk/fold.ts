import type { Fold } from '../../evaluation/splits.ts';
import { byMissingness, type Risks } from './baselines.ts';
import type { Term } from './card.ts';
import { designFor, fuse, isOwnRate, isTimeOfDay, reading, type View } from './fusion.ts';
import { FUSION, type Source } from './options.ts';

export interface FoldRequest extends Fold {
  view: View;
  sources: readonly Source[];
}

export function without(source: Source): string {
  return `without-${source}`;
}

/** By name: the fusion, each source alone, the fusion without each, and two of the baselines. */
function modelsOf(sources: readonly Source[]): [string, (term: Term) => boolean][] {
  const parts = sources.length > 1 ? sources : [];
  return [
    [FUSION, reading(sources)],
    ...parts.map((source): [string, (term: Term) => boolean] => [source, reading([source])]),
    ...parts.map((source): [string, (term: Term) => boolean] => [
      without(source),
      reading(sources.filter((other) => other !== source)),
    ]),
    ['time-of-day', isTimeOfDay],
    ['own-rate', isOwnRate],
  ];
}

/** Each fitted model's risks, one model at a time. */
export function* fitFold({
  view,
  train,
  test,
  sources,
}: FoldRequest): Generator<[name: string, risks: Risks]> {
  const models = modelsOf(sources);
  const design = designFor(view, train, test, (term) => models.some(([, uses]) => uses(term)));
  for (const [name, uses] of models) yield [name, fuse(design, uses)];
  yield ['missingness', byMissingness(view, train, test)];
}
