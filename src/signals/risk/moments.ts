// Many moments, column by column. Training reads a term at a time, and an object for each would fill the memory.
import type { Rows } from '../../core/numbers.ts';
import type { Term } from './card.ts';
import { CIRCUMSTANCES, type Circumstance } from './circumstances.ts';
import type { Latest, Stream } from './cues.ts';
import type { Answer } from './memory.ts';
import {
  type AnswerTerm,
  answerDistance,
  circumstanceDistance,
  codeIn,
  type Moment,
  streamDistance,
} from './terms.ts';

/** What memories held of one item. */
interface AnswerLog {
  /** Each answer's fields in turn, once however many rows it was the newest for. */
  fields: Float64Array;
  /** For each row, where its answer's fields end; 0 without one. */
  ends: Int32Array;
}

export interface Moments {
  time: Float64Array;
  /** When the newest answer to anything was given. */
  answered: Float64Array;
  circumstances: Record<Circumstance, Float64Array>;
  answers: Map<string, AnswerLog>;
  /** Each row's newest score. */
  latest: Partial<Record<Stream, Latest[Stream][]>>;
}

const FIELDS = 5;

interface OpenLog extends AnswerLog {
  last: Answer | undefined;
  filled: number;
}

function append(log: OpenLog, answer: Answer): void {
  if (log.filled === log.fields.length) {
    const larger = new Float64Array(2 * log.filled);
    larger.set(log.fields);
    log.fields = larger;
  }
  const { fields, filled } = log;
  fields[filled] = answer.time;
  fields[filled + 1] = answer.value;
  fields[filled + 2] = Number(answer.isCategory);
  fields[filled + 3] = answer.sum;
  fields[filled + 4] = answer.count;
  log.filled += FIELDS;
  log.last = answer;
}

export class MomentsBuilder {
  readonly #time: Float64Array;
  readonly #answered: Float64Array;
  readonly #circumstances: Float64Array[];
  readonly #answers = new Map<string, OpenLog>();
  #count = 0;

  constructor(most: number) {
    this.#time = new Float64Array(most);
    this.#answered = new Float64Array(most);
    this.#circumstances = CIRCUMSTANCES.map(() => new Float64Array(most));
  }

  /** Leaves out the streams' scores. */
  add({ time, answers, circumstances }: Moment): void {
    const row = this.#count++;
    this.#time[row] = time;
    for (let i = 0; i < CIRCUMSTANCES.length; i++)
      this.#circumstances[i][row] = circumstances[CIRCUMSTANCES[i]];
    for (const item in answers) {
      const answer = answers[item];
      const log = this.#answers.get(item) ?? this.#startLog(item);
      if (answer !== log.last) append(log, answer);
      log.ends[row] = log.filled;
      this.#answered[row] = Math.max(this.#answered[row], answer.time);
    }
  }

  #startLog(item: string): OpenLog {
    const log = {
      fields: new Float64Array(FIELDS),
      filled: 0,
      ends: new Int32Array(this.#time.length),
      last: undefined,
    };
    this.#answers.set(item, log);
    return log;
  }

  finish(): Moments {
    const filled = (column: Float64Array): Float64Array => column.subarray(0, this.#count);
    const circumstances = CIRCUMSTANCES.map((name, i) => [name, filled(this.#circumstances[i])]);
    return {
      time: filled(this.#time),
      answered: filled(this.#answered),
      circumstances: Object.fromEntries(circumstances),
      answers: this.#answers,
      latest: {},
    };
  }
}

function answerDistances(
  term: AnswerTerm,
  { fields, ends }: AnswerLog,
  time: Float64Array,
  rows: Rows,
  into: Float64Array,
): void {
  const code = codeIn(term);
  for (let i = 0; i < rows.length; i++) {
    const end = ends[rows[i]];
    if (end === 0) continue;
    const answer = {
      time: fields[end - 5],
      value: fields[end - 4],
      isCategory: fields[end - 3] === 1,
      sum: fields[end - 2],
      count: fields[end - 1],
    };
    into[i] = answerDistance(term, code, answer, time[rows[i]]);
  }
}

/** `distanceOf` the term at each of `rows`. */
export function distancesOf(
  term: Term,
  { time, circumstances, answers, latest }: Moments,
  rows: Rows,
): Float64Array {
  const distances = new Float64Array(rows.length);
  if (term.kind === 'circumstance') {
    const values = circumstances[term.name];
    for (let i = 0; i < rows.length; i++) distances[i] = circumstanceDistance(term, values[rows[i]]);
  } else if (term.kind === 'stream') {
    const scores = latest[term.name];
    for (let i = 0; i < rows.length; i++)
      distances[i] = streamDistance(term, scores?.[rows[i]], time[rows[i]]);
  } else {
    const log = answers.get(term.item);
    if (log) answerDistances(term, log, time, rows, distances);
  }
  return distances;
}
