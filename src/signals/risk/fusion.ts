// The risk model: one logistic regression on the terms of every source.
import { mean, type Rows, take } from '../../core/numbers.ts';
import { riskFrom } from '../../evaluation/calibration.ts';
import { fitHierarchical } from '../../learners/hierarchical.ts';
import { linearScores } from '../../learners/logistic.ts';
import type { Scorer, Term } from './card.ts';
import { type Circumstance, OF_HISTORY, OF_TIME } from './circumstances.ts';
import { STREAMS, type Stream } from './cues.ts';
import type { RiskExamples } from './examples.ts';
import type { Source } from './options.ts';
import { distanceOf, logOddsOf, type Moment } from './terms.ts';
import { type AnswerCounts, answerTerms } from './vocabulary.ts';

/** What one fit may read. `moments` have the stream scores that are out of fold for it. */
export interface View {
  examples: RiskExamples;
  moments: Moment[];
  items: string[];
  /** For each person. */
  counts: AnswerCounts[];
}

/** The terms that vary in the training rows, with their distances in those and in the test rows. */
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
export function sourcesOf(term: Term): Source[] {
  if (term.kind === 'stream') return [term.name];
  if (term.kind !== 'circumstance') return term.kind === 'departure' ? ['surveys', 'history'] : ['surveys'];
  if (term.name === 'usual_place') return ['surveys', 'history'];
  return OF_TIME.some((name) => name === term.name) ? ['time'] : ['history'];
}

export function reading(sources: readonly Source[]): (term: Term) => boolean {
  return (term) => sourcesOf(term).every((source) => sources.includes(source));
}

function circumstanceTerm({ examples, moments }: View, train: Rows, name: Circumstance): Term[] {
  const people = new Set<number>();
  let total = 0;
  let known = 0;
  for (const row of train) {
    const value = moments[row].circumstances[name];
    if (Number.isNaN(value)) continue;
    if (OF_THE_BASELINE.includes(name)) people.add(examples.person[row]);
    total += value;
    known++;
  }
  if (OF_THE_BASELINE.includes(name) ? people.size < FEWEST_FOR_BASELINE : known === 0) return [];
  return [{ kind: 'circumstance', name, centre: CENTRED.includes(name) ? 0 : total / known, weight: 0 }];
}

/** Centred, and with no term for being there: that a window or photo exists says nothing by itself. */
function streamTerm({ moments }: View, train: Rows, name: Stream): Term[] {
  const scored = train.filter((row) => moments[row].latest[name]);
  if (scored.length === 0) return [];
  const logOdds = Float64Array.from(scored, (row) =>
    logOddsOf(Number(moments[row].latest[name]?.value)),
  ).sort();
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

function distancesOf(terms: readonly Term[], moments: readonly Moment[], rows: Rows): Float64Array[] {
  const all = terms.map(() => new Float64Array(rows.length));
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < terms.length; j++) all[j][i] = distanceOf(terms[j], moments[rows[i]]);
  return all;
}

function spreadOf(values: Float64Array): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / values.length);
}

/** Only the terms that `uses` accepts are worked out. */
export function designFor(view: View, train: Rows, test: Rows, uses: (term: Term) => boolean): Design {
  const { examples, moments, items, counts } = view;
  const people = [...new Set(take(examples.person, train))];
  const terms = [
    ...answerTerms(
      items,
      people.map((person) => counts[person]),
    ),
    ...[...OF_TIME, ...OF_HISTORY].flatMap((name) => circumstanceTerm(view, train, name)),
    ...STREAMS.flatMap((name) => streamTerm(view, train, name)),
  ].filter(uses);
  const [inTrain, inTest] = [train, test].map((rows) => distancesOf(terms, moments, rows));
  const numbers = new Map(people.map((person, index) => [person, index]));
  return {
    columns: terms
      .map((term, j) => ({ term, train: inTrain[j], test: inTest[j], spread: spreadOf(inTrain[j]) }))
      .filter(({ spread }) => spread > 1e-9),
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
      values: linearScores({ weights: [1 / spread], intercept: 0 }, [train]),
      family: familyOf(term),
      // Twice the cigarettes are about twice the risk, which carries a model across the quit date.
      expected: isOwnRate(term) ? spread : 0,
    })),
    labels,
    knowsPeople ? undefined : person,
  );
  // A new person's intercept is unknown, and averaging over it flattens the log-odds (Zeger et al., 1988).
  const flattening = 1 / Math.sqrt(1 + 0.346 * fitted.personVariance);
  const weights = fitted.weights.map((weight, j) => (flattening * weight) / used[j].spread);
  const intercept = flattening * fitted.intercept;
  const risks = (side: 'train' | 'test', count: number): Float64Array =>
    linearScores({ weights: [0, ...weights], intercept }, [
      new Float64Array(count),
      ...used.map((own) => own[side]),
    ]).map(riskFrom);
  return {
    intercept,
    terms: used.map(({ term }, j) => ({ ...term, weight: weights[j] })),
    train: risks('train', labels.length),
    test: risks('test', tested),
  };
}
