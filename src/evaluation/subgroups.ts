import type { Rows } from '../core/numbers.ts';
import type { Participant } from '../study/roster.ts';
import { type Examples, tally } from './examples.ts';

/** A smaller group's result could point to a person. */
const FEWEST_PEOPLE = 3;
const SEXES = { female: 'Women', male: 'Men' };

function groupsOf({ sex, age }: Participant): (string | undefined)[] {
  return [sex && SEXES[sex], age === undefined ? undefined : age < 40 ? 'Under 40' : '40 and over'];
}

/** The rows of each sex and age band that has enough people with events to be shown. */
export function subgroups(
  examples: Examples,
  rows: Rows,
  people: readonly Participant[],
): [title: string, rows: Rows][] {
  const groups = people.map(groupsOf);
  return ['Women', 'Men', 'Under 40', '40 and over']
    .map((title): [string, Rows] => [
      title,
      rows.filter((row) => groups[examples.person[row]].includes(title)),
    ])
    .filter(([, own]) => tally(examples, own).peopleWithEvents >= FEWEST_PEOPLE);
}
