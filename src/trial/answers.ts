import { MINUTE } from '../core/time.ts';
import type { Answers, Item } from './items.ts';
import type { Survey } from './protocol.ts';

/** For finishing a survey that was begun in time. */
export const GRACE = 15 * MINUTE;

export function fits(item: Item, value: Answers[string]): boolean {
  const isOption = (id: unknown): boolean =>
    'options' in item && item.options.some((option) => option.id === id);
  switch (item.type) {
    case 'yes_no':
      return typeof value === 'boolean';
    case 'scale':
      return [1, 2, 3, 4, 5].some((level) => level === value);
    case 'number':
      return typeof value === 'number' && value >= item.min && value <= item.max;
    case 'choice':
      return isOption(value);
    case 'choices':
      return Array.isArray(value) && value.every(isOption);
    case 'text':
      return typeof value === 'string';
  }
}

/** Why these are not answers to these items, if they are not. */
export function faultIn(items: readonly Item[], answers: Answers): string | undefined {
  const stray = Object.keys(answers).find((id) => !items.some((item) => item.id === id));
  if (stray) return `There is no question ${stray}.`;
  const wrong = items.find((item) =>
    Object.hasOwn(answers, item.id) ? !fits(item, answers[item.id]) : !item.optional,
  );
  return wrong && `The question ${wrong.id} has no valid answer.`;
}

/**
 * The Heaviness of Smoking Index, from 0 to 6, where the baseline asks `minutes_to_first` and
 * `cigarettes_per_day`.
 */
export function heavinessOfSmoking({
  minutes_to_first: minutes,
  cigarettes_per_day: count,
}: Answers): number | undefined {
  if (typeof minutes !== 'number' || typeof count !== 'number') return undefined;
  return (
    [60, 30, 5].filter((limit) => minutes <= limit).length +
    [10, 20, 30].filter((limit) => count > limit).length
  );
}

/** A column for each answer, and for a question of several `choices` one for each option. Yes is 1. */
export function answerColumns(
  items: readonly Item[],
  answers: Answers,
): Record<string, string | number | undefined> {
  const columns: Record<string, string | number | undefined> = {};
  for (const item of items) {
    const value = Object.hasOwn(answers, item.id) ? answers[item.id] : undefined;
    if (item.type !== 'choices')
      columns[item.id] = typeof value === 'boolean' ? Number(value) : (value as string | number);
    else
      for (const { id } of item.options)
        columns[`${item.id}_${id}`] = Array.isArray(value) ? Number(value.includes(id)) : undefined;
  }
  return columns;
}

/** The id of the item that says where the person was. */
export function placeItemOf(survey: Survey | undefined): string {
  return survey?.photo?.location ?? 'place';
}

/** The answers of a record that are also cravings, with the ids that they have among the events. */
export function ratedCravings(
  { id, answers }: { id: string; answers: Answers },
  items: readonly Item[],
): { id: string; event: 'craving'; level: number }[] {
  return items
    .filter((item) => item.type === 'scale' && item.logs_craving && Object.hasOwn(answers, item.id))
    .map((item) => ({ id: `${id}/${item.id}`, event: 'craving', level: Number(answers[item.id]) }));
}

export function placeIn(answers: Answers, survey: Survey | undefined): string | undefined {
  const place = answers[placeItemOf(survey)];
  return typeof place === 'string' ? place : undefined;
}

/** A record's rated cravings, as they stand in a person's own log. */
export function cravingsToShow(
  record: { id: string; answers: Answers },
  survey: Survey | undefined,
  time: number,
) {
  const shared = { time, place: placeIn(record.answers, survey), inSurvey: true } as const;
  return ratedCravings(record, survey?.items ?? []).map((craving) => ({ ...craving, ...shared }));
}
