import { Random } from '../../core/random.ts';
import { ARMS, type Arm } from './availability.ts';

const BLOCK = 4;

/** One to one, in permuted blocks. `position` counts those allocated before. */
export function armAt(seed: number, position: number): Arm {
  const block = Array.from({ length: BLOCK }, (_, place) => ARMS[place % ARMS.length]);
  return new Random(seed, 'block', Math.floor(position / BLOCK)).shuffle(block)[position % BLOCK];
}
