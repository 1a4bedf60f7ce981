// Local means the phone's zone, which the study's record of it follows.
import { counted } from '../../../core/text.ts';
import { DAY, HOUR, MINUTE } from '../../../core/time.ts';

function wallTime(instant: number): number {
  return instant - new Date(instant).getTimezoneOffset() * MINUTE;
}

/** Days since 1970. */
export function localDay(instant: number): number {
  return Math.floor(wallTime(instant) / DAY);
}

/** As a `datetime-local` field writes it. */
export function fieldTime(instant: number): string {
  return new Date(wallTime(instant)).toISOString().slice(0, 16);
}

/** The instant at which a local date begins. */
export function startOf(date: string): number {
  return new Date(`${date}T00:00`).getTime();
}

export function clockText(instant: number): string {
  return new Date(instant).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
}

export function dateText(instant: number): string {
  return new Date(instant).toLocaleDateString([], { weekday: 'short', day: 'numeric', month: 'short' });
}

export function momentText(instant: number, now: number): string {
  return localDay(instant) === localDay(now)
    ? clockText(instant)
    : `${dateText(instant)}, ${clockText(instant)}`;
}

export function durationText(milliseconds: number): string {
  const days = Math.floor(milliseconds / DAY);
  const hours = counted(Math.floor((milliseconds % DAY) / HOUR), 'hour');
  const minutes = counted(Math.floor((milliseconds % HOUR) / MINUTE), 'minute');
  if (days > 0) return `${counted(days, 'day')} ${hours}`;
  return milliseconds >= HOUR ? `${hours} ${minutes}` : minutes;
}
