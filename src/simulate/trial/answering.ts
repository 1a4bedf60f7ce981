// How a simulated person answers the trial template's questions.
import { clamp } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import type { Answers } from '../../trial/items.ts';
import type { Person } from '../person.ts';
import type { Spell } from './life.ts';

const REASONS = ['to keep up with my children', 'to breathe easily on the stairs', 'to save for a holiday'];
const PLANS = ['walk round the block', 'make a cup of tea', 'ring a friend'];
const CALM_PLACES = ['home', 'home', 'work', 'work', 'shop', 'street'];
const HARD_PLACES = { stress: 'work', alcohol: 'bar', smoker: 'visiting' };

export function aids(random: Random): Answers {
  return {
    nicotine_replacement: random.chance(0.4),
    vaping: random.chance(0.2),
    medication: random.chance(0.1),
  };
}

export function baselineOf({ age, sex, cigarettesPerDay }: Person, random: Random): Answers {
  return {
    age,
    sex,
    ...aids(random),
    cigarettes_per_day: Math.round(cigarettesPerDay),
    minutes_to_first: random.pick([5, 20, 45, 90]),
    pack_price: 16,
    smokes: ['home', random.pick(['work', 'bar', 'street'])],
    my_reason: random.pick(REASONS),
    my_plan: random.pick(PLANS),
  };
}

/** `spell` is the one that they are in, if it shows. */
export function feelings(spell: Spell | undefined, random: Random): Answers {
  const rating = (centre: number): number => clamp(Math.round(random.normal(centre, 0.9)), 1, 5);
  return {
    urge: rating(spell ? 3.9 : 2),
    stress: rating(spell?.cause === 'stress' ? 4.2 : 2.2),
    motivation: rating(spell ? 3.2 : 4),
    alcohol: random.chance(spell?.cause === 'alcohol' ? 0.85 : 0.03),
    with_smoker: random.chance(spell?.cause === 'smoker' ? 0.85 : 0.08),
    cigarettes_at_hand: random.chance(spell ? 0.65 : 0.3),
    place: spell && random.chance(0.6) ? HARD_PLACES[spell.cause] : random.pick(CALM_PLACES),
    mood: random.chance(0.004) ? 1 : 2 + random.below(4),
  };
}
