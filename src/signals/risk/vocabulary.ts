// Which survey answers become terms. It is settled on training people alone, and holds nothing rare.
import { clamp, sum } from '../../core/numbers.ts';
import type { Term } from './card.ts';
import { answerIn } from './memory.ts';
import type { History } from './timeline.ts';

/** Of an item, and of each of its categories. */
const FEWEST = { people: 3, answers: 10 };
const LONGEST_CATEGORY = 40;
/** An item with more values than this is a measurement, whose extremes could be one person's or a slip. */
const MOST_LEVELS = 12;
const TAIL = 0.02;

/** For each item, how often one person gave each answer. */
export type AnswerCounts = Map<string, Map<number | string, number>>;

export function countAnswers({ facts }: History): AnswerCounts {
  const counts: AnswerCounts = new Map();
  for (const fact of facts) {
    if (fact.kind !== 'survey') continue;
    for (const item in fact.answers) {
      const answer = answerIn(fact.answers[item]);
      if (answer === undefined) continue;
      const own = counts.get(item) ?? new Map();
      if (own.size === 0) counts.set(item, own);
      own.set(answer, (own.get(answer) ?? 0) + 1);
    }
  }
  return counts;
}

/** One answer to an item, how many people gave it, and how often. */
interface Level<Answer = number | string> {
  answer: Answer;
  people: number;
  answers: number;
}

function firstPast(levels: readonly Level<number>[], skipped: number): number {
  let passed = 0;
  let next = 0;
  while (passed <= skipped) passed += levels[next++].answers;
  return levels[next - 1].answer;
}

function termsOfItem(item: string, people: readonly AnswerCounts[]): Term[] {
  const answering = people.flatMap((counts) => counts.get(item) ?? []);
  const totals = new Map<number | string, Level>();
  let total = 0;
  const add = (count: number, answer: number | string): void => {
    const given = totals.get(answer);
    if (given) {
      given.people++;
      given.answers += count;
    } else totals.set(answer, { answer, people: 1, answers: count });
    total += count;
  };
  for (const counts of answering) counts.forEach(add);
  const isCommon = (given: typeof FEWEST): boolean =>
    given.people >= Math.min(FEWEST.people, people.length) && given.answers >= FEWEST.answers;
  if (!isCommon({ people: answering.length, answers: total })) return [];

  const all = [...totals.values()];
  const levels = all
    .filter((level): level is Level<number> => typeof level.answer === 'number')
    .sort((a, b) => a.answer - b.answer);
  const numbers = sum(levels.map(({ answers }) => answers));
  if (numbers > total / 2) {
    const tail = levels.length > MOST_LEVELS ? TAIL * numbers : 0;
    const [low, high] = [levels, levels.toReversed()].map((sorted) => firstPast(sorted, tail));
    const centre = sum(levels.map(({ answer, answers }) => answers * clamp(answer, low, high))) / numbers;
    const kinds = low < high ? (['answer', 'departure'] as const) : [];
    return kinds.map((kind) => ({ kind, item, range: [low, high], centre, weight: 0 }));
  }
  const categories = all
    .filter((level): level is Level<string> => typeof level.answer === 'string' && isCommon(level))
    .filter(({ answer }) => answer.length <= LONGEST_CATEGORY)
    .map(({ answer, answers }) => ({
      kind: 'category' as const,
      item,
      category: answer,
      centre: answers / total,
      weight: 0,
    }))
    .sort((a, b) => (a.category < b.category ? -1 : 1));
  // Where most answers are each person's own words, the item is free text.
  const covered = sum(categories.map(({ centre }) => centre));
  return covered > 0.5 ? categories.filter(({ centre }) => centre < 1) : [];
}

export function answerTerms(items: readonly string[], people: readonly AnswerCounts[]): Term[] {
  return items.toSorted().flatMap((item) => termsOfItem(item, people));
}
