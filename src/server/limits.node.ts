import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context } from 'hono';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Refusal } from './problems.ts';

export interface Rates {
  /** Requests a minute with one valid token. */
  perToken: number;
  /** Requests a minute from one address that have no valid token. */
  perAddress: number;
}

export const DEFAULT_RATES: Rates = { perToken: 600, perAddress: 120 };

/** Only a proxy on this machine is believed, and only about the hop that it saw itself. */
export function addressOf(context: Context): string {
  const peer = getConnInfo(context).remote.address ?? '';
  const isLocal = /^(::1|(::ffff:)?127\.[\d.]+)$/.test(peer);
  return (isLocal && context.req.header('x-forwarded-for')?.split(',').at(-1)?.trim()) || peer;
}

/** Counts a request against `key`, and refuses it past the limit. */
export function limiter(perMinute: number): (key: string) => Promise<unknown> {
  const counts = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return (key) =>
    counts.consume(key).catch(() => {
      throw new Refusal('too-many', 'Too many requests. Try again in a minute.');
    });
}

/**
 * Counts a guess at an account's password before it is checked, so that many at once gain nothing, and returns a way
 * to take back one that was right. One address alone cannot lock the owner out.
 */
export function guessLimiter(): (account: string, address: string) => Promise<() => Promise<unknown>> {
  const [fromOne, fromAll] = [10, 50].map((points) => new RateLimiterMemory({ points, duration: 15 * 60 }));
  return async (account, address) => {
    const pair = `${account} ${address}`;
    await fromOne
      .consume(pair)
      .then(() => fromAll.consume(account))
      .catch(() => {
        throw new Refusal(
          'too-many',
          'Too many wrong passwords. Try again in 15 minutes, or ask an admin for a link.',
        );
      });
    return () => Promise.all([fromOne.delete(pair), fromAll.reward(account)]);
  };
}
