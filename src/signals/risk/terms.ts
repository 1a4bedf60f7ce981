import { clamp, logit } from '../../core/numbers.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { Term } from './card.ts';
import {
  ANSWER_FADES,
  type Circumstance,
  circumstancesAt,
  freshness,
  type Subject,
} from './circumstances.ts';
import type { Latest, Stream } from './cues.ts';
import { type Answer, codeOf, type Memory } from './memory.ts';

/** All that is known of one person at one time. */
export interface Moment {
  time: number;
  answers: Memory['answers'];
  circumstances: Record<Circumstance, number>;
  latest: Latest;
}

/** How fast a score stops counting: movement says little of a time half an hour later. */
export const STREAM_FADES: Record<Stream, number> = {
  sensors: 20 * MINUTE,
  photos: 2 * HOUR,
  posts: 7 * DAY,
};
/** A person's usual answer is half trusted after this many. */
const HALF_TRUSTED = 4;

export function momentOf(memory: Memory, subject: Subject, time: number, latest: Latest): Moment {
  return { time, answers: memory.answers, circumstances: circumstancesAt(memory, subject, time), latest };
}

export function logOddsOf(score: number): number {
  return logit(clamp(score, 1e-4, 1 - 1e-4));
}

export type AnswerTerm = Extract<Term, { item: string }>;

export function circumstanceDistance({ centre }: Term, value: number): number {
  return value - centre || 0;
}

export function streamDistance(
  { name, range, centre }: Extract<Term, { kind: 'stream' }>,
  score: Latest[Stream],
  time: number,
): number {
  if (!score) return 0;
  const logOdds = clamp(logOddsOf(score.value), range[0], range[1]);
  return (logOdds - centre) * freshness(time - score.time, STREAM_FADES[name]);
}

/** What a memory holds for the term's category, if it has one. */
export function codeIn(term: AnswerTerm): number | undefined {
  return term.kind === 'category' ? codeOf(term.category) : undefined;
}

export function answerDistance(
  term: AnswerTerm,
  code: number | undefined,
  answer: Answer,
  time: number,
): number {
  const { value, isCategory, sum, count } = answer;
  if (isCategory !== (term.kind === 'category')) return 0;
  const fresh = freshness(time - answer.time, ANSWER_FADES);
  if (term.kind === 'category') return fresh * (Number(value === code) - term.centre);
  const { range, centre } = term;
  const usual =
    term.kind === 'answer'
      ? centre
      : clamp((sum + HALF_TRUSTED * centre) / (count + HALF_TRUSTED), range[0], range[1]);
  return fresh * (clamp(value, range[0], range[1]) - usual);
}

/** A term's distance from its centre. It shrinks with age, to the 0 of something unknown. */
export function distanceOf(term: Term, { time, answers, circumstances, latest }: Moment): number {
  if (term.kind === 'circumstance') return circumstanceDistance(term, circumstances[term.name]);
  if (term.kind === 'stream') return streamDistance(term, latest[term.name], time);
  return Object.hasOwn(answers, term.item) ? answerDistance(term, codeIn(term), answers[term.item], time) : 0;
}
