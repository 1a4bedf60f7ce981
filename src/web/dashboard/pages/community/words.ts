import type { Status } from '../../../../core/records.ts';
import type { Stage } from '../../../../signals/posts/timeline.ts';
import type { Tone } from '../../kit.ts';

/** The posts paper's three codes. */
export const CODES: Record<Status, { name: string; tone: Tone }> = {
  quit: { name: 'Not smoking', tone: 'good' },
  smoking: { name: 'Smoking', tone: 'caution' },
  unclear: { name: 'Unclear', tone: 'neutral' },
};

export const STAGES: Record<Stage, { name: string; tone: Tone }> = {
  'after-relapse': { name: 'After a relapse', tone: 'caution' },
  'first-days': { name: 'First two weeks', tone: 'info' },
  preparing: { name: 'Preparing to quit', tone: 'neutral' },
  'staying-quit': { name: 'Staying quit', tone: 'good' },
  unknown: { name: 'Not known', tone: 'neutral' },
};

export function queryOf(values: Record<string, string>): string {
  return `?${new URLSearchParams(values)}`;
}
