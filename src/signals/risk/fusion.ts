// The risk model: one logistic regression on the terms of every source.
import { filterRows, groupRows, mean, type Rows, take } from '../../core/numbers.ts';
import { calibrated } from '../../evaluation/calibration.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { fitHierarchical } from '../../learners/hierarchical.ts';
import type { Scorer, Term } from './card.ts';
import { CIRCUMSTANCES, type Circumstance, OF_TIME } from './circumstances.ts';
import { STREAMS, type Stream } from './cues.ts';
import type { RiskExamples } from './examples.ts';
import { distancesOf, type Moments } from './moments.ts';
import type { Source } from './options.ts';
import { logOddsOf } from './terms.ts';
import { type AnswerCounts, answerTerms } from './vocabulary.ts';

/** What one fit may read. `moments` have the stream scores that are out of fold for it. */
export interface View {
  examples: RiskExamples;
  moments: Moments;
  items: string[];
  /** For each person. */
  counts: AnswerCounts[];
}

/** The terms that vary in the training rows, with their distances in those and in the test rows, in units of `spread`. */
export interface Design {
  columns: { term: Term; train: Float64Array; test: Float64Array; spread: number }[];
  labels: Float64Array;
  /** Of the training rows, numbered from 0. */
  person: Int32Array;
  tested: number;
}

export interface Fused extends Omit<Scorer, 'horizon'> {
  /** The risks of the training and the test rows. */
  train: Float64Array;
  test: Float64Array;
}

/** These differ only between people, so a few people cannot show their effect. */
const OF_THE_BASELINE: Circumstance[] = ['heaviness', 'soon_after_waking'];
const FEWEST_FOR_BASELINE = 10;
/** These are 0 until the person has said something, which must not pass for a reason. */
const CENTRED: Circumstance[] = ['own_hour', 'usual_place'];

export function isTimeOfDay(term: Term): boolean {
  return term.kind === 'circumstance' && /_(sin|cos)$/.test(term.name);
}

export function isOwnRate(term: Term): boolean {
  return term.kind === 'circumstance' && term.name === 'own_rate';
}

/** A term is used if all of its sources are. */
function sourcesOf(term: Term): Source[] {
  if (term.kind === 'stream') return [term.name];
  if (term.kind !== 'circumstance') return term.kind === 'departure' ? ['surveys', 'history'] : ['surveys'];
  if (term.name === 'usual_place') return ['surveys', 'history'];
  return OF_TIME.some((name) => name === term.name) ? ['time'] : ['history'];
}

export function reading(sources: readonly Source[]): (term: Term) => boolean {
  return (term) => sourcesOf(term).every((source) => sources.includes(source));
}

function circumstanceTerm({ examples, moments }: View, train: Rows, name: Circumstance): Term[] {
  const values = moments.circumstances[name];
  const known = filterRows(train, (row) => !Number.isNaN(values[row]));
  if (known.length === 0) return [];
  if (OF_THE_BASELINE.includes(name) && countDistinct(examples.person, known) < FEWEST_FOR_BASELINE)
    return [];
  return [
    { kind: 'circumstance', name, centre: CENTRED.includes(name) ? 0 : mean(take(values, known)), weight: 0 },
  ];
}

/** Centred, and with no term for being there: that a window or photo exists says nothing by itself. */
function streamTerm({ moments }: View, train: Rows, name: Stream): Term[] {
  const scores = moments.latest[name] ?? [];
  const scored = filterRows(train, (row) => scores[row]);
  if (scored.length === 0) return [];
  const logOdds = Float64Array.from(scored, (row) => logOddsOf(Number(scores[row]?.value))).sort();
  return [
    {
      kind: 'stream',
      name,
      range: [logOdds[0], logOdds[logOdds.length - 1]],
      centre: mean(logOdds),
      weight: 0,
    },
  ];
}

function spreadOf(values: Float64Array): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / values.length);
}

function columnOf(term: Term, moments: Moments, ...sides: [train: Rows, test: Rows]): Design['columns'] {
  const [train, test] = sides.map((rows) => distancesOf(term, moments, rows));
  const spread = spreadOf(train);
  if (!(spread > 1e-9)) return [];
  const scale = 1 / spread;
  for (const values of [train, test]) for (let i = 0; i < values.length; i++) values[i] *= scale;
  return [{ term, train, test, spread }];
}

/** Only the terms that `uses` accepts are worked out. */
export function designFor(view: View, train: Rows, test: Rows, uses: (term: Term) => boolean): Design {
  const { examples, moments, items, counts } = view;
  const people = [...groupRows(train, examples.person).keys()];
  const terms = [
    ...answerTerms(
      items,
      people.map((person) => counts[person]),
    ),
    ...CIRCUMSTANCES.filter((name) => uses({ kind: 'circumstance', name, centre: 0, weight: 0 })).flatMap(
      (name) => circumstanceTerm(view, train, name),
    ),
    ...STREAMS.flatMap((name) => streamTerm(view, train, name)),
  ].filter(uses);
  const numbers = new Map(people.map((person, index) => [person, index]));
  return {
    columns: terms.flatMap((term) => columnOf(term, moments, train, test)),
    labels: take(examples.label, train),
    person: train.map((row) => numbers.get(examples.person[row]) as number),
    tested: test.length,
  };
}

function familyOf(term: Term): string {
  if (term.kind === 'stream' || isOwnRate(term)) return (term as { name: string }).name;
  return isTimeOfDay(term) ? 'time of day' : sourcesOf(term).join();
}

/** Fits the terms that `uses` accepts. */
export function fuse({ columns, labels, person, tested }: Design, uses: (term: Term) => boolean): Fused {
  const used = columns.filter(({ term }) => uses(term));
  // Without their own rate to explain how much each person smokes, an intercept for each must, or the
  // heaviest smoker's habits of answering would pass for everyone's triggers.
  const knowsPeople = used.some(({ term }) => isOwnRate(term));
  const fitted = fitHierarchical(
    used.map(({ term, train, spread }) => ({
      values: train,
      family: familyOf(term),
      // Twice the cigarettes are about twice the risk, which carries a model across the quit date.
      expected: isOwnRate(term) ? spread : 0,
    })),
    labels,
    knowsPeople ? undefined : person,
  );
  // A new person's intercept is unknown, and averaging over it flattens the log-odds (Zeger et al., 1988).
  const flattening = 1 / Math.sqrt(1 + 0.346 * fitted.personVariance);
  const weights = fitted.weights.map((weight) => flattening * weight);
  const intercept = flattening * fitted.intercept;
  const risks = (side: 'train' | 'test', count: number): Float64Array =>
    calibrated({ weights: [0, ...weights], intercept }, [
      new Float64Array(count),
      ...used.map((own) => own[side]),
    ]);
  return {
    intercept,
    terms: used.map(({ term, spread }, j) => ({ ...term, weight: weights[j] / spread })),
    train: risks('train', labels.length),
    test: risks('test', tested),
  };
}
