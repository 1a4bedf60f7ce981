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
import { codeOf, type Memory } from './memory.ts';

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

/** A term's distance from its centre. It shrinks with age, to the 0 of something unknown. */
export function distanceOf(term: Term, { time, answers, circumstances, latest }: Moment): number {
  if (term.kind === 'circumstance') return circumstances[term.name] - term.centre || 0;
  if (term.kind === 'stream') {
    const score = latest[term.name];
    if (!score) return 0;
    const logOdds = clamp(logOddsOf(score.value), term.range[0], term.range[1]);
    return (logOdds - term.centre) * freshness(time - score.time, STREAM_FADES[term.name]);
  }
  if (!Object.hasOwn(answers, term.item)) return 0;
  const { value, isCategory, sum, count, time: given } = answers[term.item];
  if (isCategory !== (term.kind === 'category')) return 0;
  const fresh = freshness(time - given, ANSWER_FADES);
  if (term.kind === 'category') return fresh * (Number(value === codeOf(term.category)) - term.centre);
  const [low, high] = term.range;
  const usual =
    term.kind === 'answer'
      ? term.centre
      : clamp((sum + HALF_TRUSTED * term.centre) / (count + HALF_TRUSTED), low, high);
  return fresh * (clamp(value, low, high) - usual);
}
