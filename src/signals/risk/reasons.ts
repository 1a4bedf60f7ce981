// Why a risk is raised, in words for the person whose risk it is.
import type { Term } from './card.ts';
import type { Circumstance } from './circumstances.ts';
import type { Cue, Reason, Stream } from './cues.ts';
import type { AnswerTerm } from './terms.ts';

const say = (cue: Cue, text: string): Reason => ({ cue, text });

/** What it means that a term is above its centre, and below it. */
type Wording = [above: Reason | undefined, below?: Reason];

const TIME_OF_DAY = say('usual_time', 'This is a time of day when people often smoke.');
const RECENT_LAPSE = say('recent_lapse', 'You smoked not long ago. One slip does not undo your progress.');
const RECENT_CIGARETTE = say('other', 'You smoked not long ago, and one cigarette often leads to another.');
const DUE = say('other', 'It has been a while since your last cigarette.');
const HABIT = say('other', 'Smoking has been a regular part of your days, and that takes time to fade.');
const NOTHING = say('other', 'Nothing that we know of is raising your risk right now.');

const WORDINGS: Record<Circumstance | Stream, Wording> = {
  day_sin: [TIME_OF_DAY, TIME_OF_DAY],
  day_cos: [TIME_OF_DAY, TIME_OF_DAY],
  half_day_sin: [TIME_OF_DAY, TIME_OF_DAY],
  half_day_cos: [TIME_OF_DAY, TIME_OF_DAY],
  quarter_day_sin: [TIME_OF_DAY, TIME_OF_DAY],
  quarter_day_cos: [TIME_OF_DAY, TIME_OF_DAY],
  weekend: [say('other', 'Weekends are often harder.'), say('other', 'Weekdays are often harder.')],
  has_quit: [undefined, say('other', 'Your quit day has not come yet.')],
  early_days: [say('early_days', 'The first days after quitting are often the hardest.')],
  own_rate: [HABIT],
  own_hour: [say('usual_time', 'You have often smoked or wanted to at about this time of day.')],
  usual_place: [say('place', 'You said that you were in a place where you usually smoke.')],
  heaviness: [HABIT],
  soon_after_waking: [HABIT],
  just_smoked: [RECENT_CIGARETTE, DUE],
  smoked_lately: [RECENT_CIGARETTE, DUE],
  just_lapsed: [RECENT_LAPSE],
  lapsed_lately: [RECENT_LAPSE],
  craved_lately: [say('recent_craving', 'You had a strong craving not long ago.')],
  sensors: [say('movement', 'Your phone has been moving as phones often do before a cigarette.')],
  photos: [say('place', 'Your last photo looks like places where people often smoke.')],
  posts: [say('posts', 'Your latest post reads like those of people who are still working on quitting.')],
};

/** Only names that leave no doubt of which way their scale runs. */
const ITEMS: [RegExp, Wording][] = [
  [/^(urge|craving)$/, [say('urge', 'You said that you had an urge to smoke.')]],
  [/^stress(ed)?$/, [say('stress', 'You said that you felt stressed.')]],
  [/^alcohol$/, [say('alcohol', 'You said that you had been drinking alcohol.')]],
  [/^with_smoker$/, [say('smoker', 'You said that you were with someone who smokes.')]],
  [/^cigarettes_at_hand$/, [say('cigarettes', 'You said that cigarettes were within reach.')]],
  [/^motivation$/, [undefined, say('motivation', 'You said that your motivation had dipped.')]],
];

function ofAnswer(term: AnswerTerm, above: boolean): Reason {
  const known = term.kind === 'category' ? undefined : ITEMS.find(([name]) => name.test(term.item));
  const usual = known?.[1][above ? 0 : 1];
  if (usual) return usual;
  if (term.item === 'place')
    return say('place', 'You said that you were in a place where people often smoke.');
  return say(
    'other',
    `Answers like yours about “${term.item.replaceAll('_', ' ')}” often come before smoking.`,
  );
}

/** Less than this many log-odds is not worth a sentence. */
const NOTICEABLE = 0.15;
const MOST_REASONS = 3;

/** `distances` are those of the `terms`. Terms that share a sentence add up, so they can also cancel. */
export function reasonsFor(terms: readonly Term[], distances: readonly number[]): Reason[] {
  const byItem = new Map<string, number>();
  const totals = new Map<Reason, number>();
  const add = <Key>(sums: Map<Key, number>, key: Key | undefined, effect: number): void => {
    if (key) sums.set(key, (sums.get(key) ?? 0) + effect);
  };
  terms.forEach((term, index) => {
    const effect = term.weight * distances[index];
    if ('item' in term) add(byItem, term.item, effect);
    else add(totals, WORDINGS[term.name][distances[index] > 0 ? 0 : 1], effect);
  });
  terms.forEach((term, index) => {
    if (!('item' in term)) return;
    const effect = byItem.get(term.item) ?? 0;
    // An item's first term is the answer itself, which is what the person will recognise.
    if (byItem.delete(term.item) && effect >= NOTICEABLE)
      add(totals, ofAnswer(term, distances[index] > 0), effect);
  });
  const raised = [...totals].filter(([, effect]) => effect >= NOTICEABLE).sort((a, b) => b[1] - a[1]);
  return raised.length > 0 ? raised.slice(0, MOST_REASONS).map(([reason]) => reason) : [NOTHING];
}
