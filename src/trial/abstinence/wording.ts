import { fixed } from '../../core/text.ts';
import type { Share } from './proportions.ts';
import type { Rates } from './summary.ts';

export function measureName({ measure, verified }: Rates): string {
  return `${measure === 'prolonged' ? 'Prolonged abstinence' : 'Seven-day point prevalence'}${verified ? ', verified' : ''}`;
}

/** In percent, or for a difference in percentage points. */
export function shareText({ estimate, lower, upper }: Share, unit = '%'): string {
  const [middle, low, high] = [estimate, lower, upper].map((value) => fixed(100 * value, 1));
  return `${middle}${unit} (${low} to ${high})`;
}

export function differenceText(difference: Rates['differences'][number]): string {
  return `${difference.arm} minus ${difference.against}: ${shareText(difference, ' points')}`;
}
