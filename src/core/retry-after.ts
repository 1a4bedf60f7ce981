import { SECOND } from './time.ts';

/** The wait that an answer asks for, in milliseconds, or else 0. It may give seconds or a date (RFC 9110, 10.2.3). */
export function retryAfter(headers: Headers): number {
  const given = headers.get('retry-after') ?? '';
  // A date is on the sender's clock.
  const sent = Date.parse(headers.get('date') ?? '') || Date.now();
  const wait = /^\d+$/.test(given) ? Number(given) * SECOND : Date.parse(given) - sent;
  return Math.max(wait || 0, 0);
}
