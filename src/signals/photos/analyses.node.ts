import { groupRows, mean, median, type Rows, range, take } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { PhotoLabel } from '../../core/records.ts';
import {
  type Correlation,
  correlation,
  entropy,
  mutualInformation,
  rankCorrelation,
} from '../../evaluation/association.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { auc } from '../../evaluation/ranking.ts';
import type { Dataset } from './dataset.node.ts';
import { confirmedByPerson } from './held-out.ts';
import { fitPersonal, personalLogOdds } from './personal.ts';
import type { Outcome, Tested } from './predictions.node.ts';

/** A place that fewer people name could point to them. */
const FEWEST_PEOPLE = 3;
const FEWEST_PHOTOS = 20;
const CONFIRMED_COUNTS = [0, 5, 10, 20, 40];

export interface LocationResult {
  location: string;
  photos: number;
  auc: number;
}

export interface CurvePoint {
  photos: number;
  auc: number;
  aucWithinPeople: number;
}

function aucOf({ examples, predictions }: Tested, model: string, rows: Rows): number {
  return auc(take(predictions.models.get(model)?.risk ?? [], rows), take(examples.label, rows));
}

/** Commonest first. */
export function byLocation({ photos }: Dataset, tested: Tested, model: string): LocationResult[] {
  const names = [...new Set(photos.map(({ location }) => location))].sort();
  const codes = new Map(names.map((name, code) => [name, code]));
  return [
    ...groupRows(
      tested.rows,
      photos.map(({ location }) => codes.get(location) ?? 0),
    ),
  ]
    .filter(
      ([code, rows]) =>
        names[code] &&
        rows.length >= FEWEST_PHOTOS &&
        countDistinct(tested.examples.person, rows) >= FEWEST_PEOPLE,
    )
    .map(([code, rows]) => ({ location: names[code], photos: rows.length, auc: aucOf(tested, model, rows) }))
    .sort((a, b) => b.photos - a.photos);
}

/** How a person's AUC goes with the variety of their places, and with what a place says of the label. */
export function locationRelations(
  { photos }: Dataset,
  tested: Tested,
  model: string,
  seed: number,
): Record<'entropy' | 'information', Correlation> {
  const people = [...groupRows(tested.rows, tested.examples.person).values()].map((rows) => {
    const placed = [...rows].filter((row) => photos[row].location);
    const places = placed.map((row) => photos[row].location);
    const labels = placed.map((row) => String(tested.examples.label[row]));
    return {
      auc: placed.length > 0 ? aucOf(tested, model, rows) : Number.NaN,
      entropy: entropy(places),
      information: mutualInformation(places, labels),
    };
  });
  const against = (key: 'entropy' | 'information'): Correlation =>
    correlation(
      people.map((own) => own[key]),
      people.map((own) => own.auc),
      new Random(seed, key),
    );
  return { entropy: against('entropy'), information: against('information') };
}

/** On the photos that no cigarette prompted. Undefined where those are all of them, or of one class. */
export function aucOnPrompts({ photos }: Dataset, tested: Tested, model: string): number | undefined {
  const prompted = tested.rows.filter((row) => !photos[row].ofReport);
  const found = prompted.length < tested.rows.length ? aucOf(tested, model, prompted) : Number.NaN;
  return Number.isNaN(found) ? undefined : found;
}

/** For each other output, whether the people on whom the model does well at `output` are those on whom it does well at that. */
export function agreementWith(
  { outputs, data }: Dataset,
  byOutput: Tested[],
  output: number,
  model: string,
  seed: number,
): Partial<Record<PhotoLabel, Correlation>> {
  const people = [...new Set(data.person)];
  const aucs = byOutput.map((tested) => {
    const own = groupRows(tested.rows, data.person);
    return people.map((person) => aucOf(tested, model, own.get(person) ?? range(0)));
  });
  const against = (other: number): Correlation => {
    const [first, second] = [Math.min(output, other), Math.max(output, other)];
    return rankCorrelation(aucs[first], aucs[second], new Random(seed, 'agreement', first, second));
  };
  return Object.fromEntries(
    outputs.flatMap((name, other) => (other === output ? [] : [[name, against(other)]])),
  );
}

/** AUC on new people after personalising on their first photos. Every point is tested on the same later ones. */
export function personalisationCurve(
  { data, photos: taken }: Dataset,
  outcome: Outcome,
  output: number,
): CurvePoint[] {
  const people = outcome.flatMap(({ fitted: [{ target, tuning }] }) =>
    [...confirmedByPerson(target, data.labels, data.person, output, tuning[output]).values()].map((own) => ({
      own,
      variance: tuning[output].personalVariance,
    })),
  );
  const counts = CONFIRMED_COUNTS.filter((count) => 2 * count <= median(people.map(({ own }) => own.length)));
  const reserved = Math.max(...counts);
  return counts.map((photos) => {
    const results = people.map(({ own, variance }) => {
      const later = own.slice(reserved);
      const arrived = own
        .slice(0, photos)
        .filter(({ row }) => taken[row].received <= taken[later[0]?.row]?.time);
      const personal = fitPersonal(arrived, variance);
      return {
        scores: later.map((sight) => personalLogOdds(personal, sight)),
        labels: later.map(({ label }) => label),
      };
    });
    return {
      photos,
      auc: auc(
        results.flatMap(({ scores }) => scores),
        results.flatMap(({ labels }) => labels),
      ),
      aucWithinPeople: mean(results.map(({ scores, labels }) => auc(scores, labels)).filter(Number.isFinite)),
    };
  });
}
