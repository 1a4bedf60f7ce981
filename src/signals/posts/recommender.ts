import { DAY } from '../../core/time.ts';
import type { Community } from './community.ts';
import { markerOf } from './features/domain.ts';
import { wordCount } from './features/thread.ts';
import type { Journey } from './journeys.ts';
import { eachPost, tokensAt } from './post-tokens.ts';
import { STEMS, Terms } from './text/terms.ts';
import { daysOf, FIRST_DAYS, type Stage } from './timeline.ts';

export interface Choice {
  row: number;
  reason: string;
  /** From 0 to 1: how well it suits the stage, times how like the reader's own posts it is. */
  score: number;
}

/** A post written in abstinence. */
interface Story {
  /** How long its author had been abstinent, if they ever said. */
  days: number | undefined;
  isComeback: boolean;
}

type Suitability = [weight: number, reason: string];

const FEWEST_WORDS = 15;
const RECENT_POSTS = 5;
/** So that the stage still ranks posts that share no word with the reader's. */
const BASE_LIKENESS = 0.05;
const SUCCESS_DAYS = 30;
const JUST_AHEAD_DAYS = 90;
const ANY_STORY: Suitability = [0.25, 'from someone who has quit'];

/** The start of a post's title and text, on one line. */
export function excerptOf(parts: readonly string[], length = 160): string {
  const letters = [
    ...parts
      .filter(Boolean)
      .join(' – ')
      .replace(/\s+/g, ' ')
      .slice(0, 4 * length),
  ];
  return letters.slice(0, length).join('') + (letters.length > length ? '…' : '');
}

function suitability(stage: Stage, readerDays: number, { days, isComeback }: Story): Suitability {
  if (stage === 'after-relapse') return isComeback ? [1, 'quitting again after a relapse'] : ANY_STORY;
  if (days === undefined) return ANY_STORY;
  if (stage === 'preparing' || stage === 'unknown') {
    if (days < FIRST_DAYS) return [1, 'what the first days are like'];
    return days >= SUCCESS_DAYS ? [1, 'a success story'] : [0.5, ANY_STORY[1]];
  }
  if (stage === 'staying-quit' && days < FIRST_DAYS) return [0, ''];
  if (days <= readerDays) return ANY_STORY;
  if (stage === 'staying-quit') return [1, 'staying quit for longer'];
  return days <= JUST_AHEAD_DAYS ? [1, 'a little further on'] : [0.5, 'a success story'];
}

/** The cosine between each post's stems and those of `own` posts together, in TF-IDF. */
function likenessTo({ words, tokens }: Community, own: readonly number[]): (row: number) => number {
  const stems = new Terms(words, STEMS, {});
  const posts: number[] = [];
  for (const post of eachPost(tokens)) {
    const { size, terms } = stems.count(post);
    while (posts.length < stems.names.length) posts.push(0);
    for (let i = 0; i < size; i++) posts[terms[i]]++;
  }
  const rarity = posts.map((count) => Math.log((1 + tokens.ends.length) / count));
  const weigh = (row: number, visit: (term: number, weight: number) => void): number => {
    const { size, terms, counts } = stems.count(tokensAt(tokens, row));
    let squares = 0;
    for (let i = 0; i < size; i++) {
      const weight = rarity[terms[i]] * (1 + Math.log(counts[terms[i]]));
      squares += weight ** 2;
      visit(terms[i], weight);
    }
    return Math.sqrt(squares) || 1;
  };
  const wanted = new Float64Array(posts.length);
  for (const row of own) {
    const length = weigh(row, () => undefined);
    weigh(row, (term, weight) => {
      wanted[term] += weight / length;
    });
  }
  const wantedLength = Math.sqrt(wanted.reduce((total, weight) => total + weight ** 2, 0)) || 1;
  return (row) => {
    let product = 0;
    const length = weigh(row, (term, weight) => {
      product += weight * wanted[term];
    });
    return product / length / wantedLength;
  };
}

/**
 * Posts for `reader` from attempts that still stand, best first, and at most one of an author or a thread.
 * None is from a thread that they wrote in, and none is without an author, as that could be their own.
 */
export function recommendTo(
  reader: number,
  community: Community,
  journeys: Map<number, Journey>,
  count: number,
): Choice[] {
  const { tokens, thread, author, time, place } = community;
  const { signs, attempts, stage } = journeys.get(reader) as Journey;
  const readerDays = attempts.slice(-1).map(daysOf)[0] ?? 0;
  const likeness = likenessTo(
    community,
    signs.slice(-RECENT_POSTS).map(({ row }) => row),
  );
  const threads = new Set(signs.map(({ row }) => thread[row]));
  const mentionsRelapse = (row: number): boolean =>
    markerOf(community)
      .marks(tokensAt(tokens, row))
      .some(({ kind }) => kind === 'relapse');
  const choicesFrom = (journey: Journey): Choice[] => {
    const attempt = journey.attempts.at(-1);
    if (!attempt || attempt.ending) return [];
    return attempt.rows
      .filter(
        (row) => !threads.has(thread[row]) && wordCount(community, tokensAt(tokens, row)) >= FEWEST_WORDS,
      )
      .map((row) => {
        const isComeback = stage === 'after-relapse' && (journey.attempts.length > 1 || mentionsRelapse(row));
        const days = attempt.isStated ? (time[row] - attempt.started) / DAY : undefined;
        const [weight, reason] = suitability(stage, readerDays, { days, isComeback });
        return { row, reason, score: (weight * (BASE_LIKENESS + likeness(row))) / (1 + BASE_LIKENESS) };
      });
  };
  const ranked = [...journeys.values()]
    .flatMap(choicesFrom)
    .sort((a, b) => b.score - a.score || place[a.row] - place[b.row]);
  const authors = new Set<number>();
  const picks: Choice[] = [];
  for (const pick of ranked) {
    if (picks.length === count || pick.score === 0) break;
    if (authors.has(author[pick.row]) || threads.has(thread[pick.row])) continue;
    authors.add(author[pick.row]);
    threads.add(thread[pick.row]);
    picks.push(pick);
  }
  return picks;
}
