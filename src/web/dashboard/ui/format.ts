import { counted } from '../../../core/text.ts';
import { DAY, HOUR, MINUTE, zoneNamed } from '../../../core/time.ts';

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A date whose UTC fields read as the zone's clock does, for a chart's `utc` scale. */
export function wallDate(instant: number, zone = OWN_ZONE): Date {
  return new Date(instant + zoneNamed(zone)(instant));
}

function formatter(options: Intl.DateTimeFormatOptions): (instant: number, zone?: string) => string {
  const format = new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' });
  return (instant, zone) => format.format(wallDate(instant, zone));
}

export const formatDate = formatter({ dateStyle: 'medium' });
export const formatTime = formatter({ timeStyle: 'short' });
export const formatDateTime = formatter({ dateStyle: 'medium', timeStyle: 'short' });

export function formatAgo(instant: number, now: number): string {
  const elapsed = now - instant;
  if (elapsed < MINUTE) return 'just now';
  const [unit, name] =
    elapsed < HOUR ? [MINUTE, 'minute'] : elapsed < 2 * DAY ? [HOUR, 'hour'] : [DAY, 'day'];
  return `${counted(Math.floor(elapsed / unit), name)} ago`;
}
