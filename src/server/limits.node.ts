import { BlockList, isIPv6 } from 'node:net';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context } from 'hono';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from './problems.ts';

export interface Rates {
  /** Requests a minute with one valid token. */
  perToken: number;
  /** Requests a minute from one address that have no valid token. */
  perAddress: number;
  /** Addresses and ranges, besides loopback, whose word on a sender's address is taken. */
  proxies: string[];
}

export const DEFAULT_RATES: Rates = { perToken: 600, perAddress: 120, proxies: [] };

const LOOPBACK = ['127.0.0.0/8', '::1'];

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** Gives what finds a request's sender. A proxy is believed only about the hop that it saw itself. */
export function addressFinder(proxies: readonly string[]): (context: Context) => string {
  const believed = new BlockList();
  for (const range of [...LOOPBACK, ...proxies]) {
    const [address, bits] = range.split('/');
    if (bits) believed.addSubnet(address, Number(bits), familyOf(address));
    else believed.addAddress(address, familyOf(address));
  }
  return (context) => {
    const peer = getConnInfo(context).remote.address ?? '';
    const told = context.req.header('x-forwarded-for')?.split(',').at(-1)?.trim();
    return told && believed.check(peer, familyOf(peer)) ? told : peer;
  };
}

/** Counts a request against `key`, and refuses it past the limit. */
export function limiter(perMinute: number): (key: string) => Promise<unknown> {
  const counts = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return (key) =>
    counts.consume(key).catch(({ msBeforeNext }: RateLimiterRes) => {
      throw new Refusal('too-many', 'Too many requests. Try again in a minute.', msBeforeNext);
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
      .catch(({ msBeforeNext }: RateLimiterRes) => {
        throw new Refusal(
          'too-many',
          'Too many wrong passwords. Try again in 15 minutes, or ask an admin for a link.',
          msBeforeNext,
        );
      });
    return () => Promise.all([fromOne.delete(pair), fromAll.reward(account)]);
  };
}
