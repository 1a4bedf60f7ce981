import { generateRequestDetails, generateVAPIDKeys, getVapidHeaders, type PushSubscription } from 'web-push';
import { memoised } from '../../core/memo.ts';
import { retryAfter } from '../../core/retry-after.ts';
import { DAY, HOUR, SECOND } from '../../core/time.ts';
import { agreedValue } from '../../store/server-state.ts';
import type { Db } from '../../store/tables.ts';

/** `gone`: the subscription has ended. `busy`: turned down for now. `unknown`: it may have gone out. */
export type PushOutcome = 'pushed' | 'gone' | 'busy' | 'refused' | 'unknown';

export interface Pusher {
  publicKey: string;
  /** Whether the address is a known push service's. A phone must not make the server call any other. */
  allows(endpoint: string): boolean;
  send(subscription: PushSubscription, payload: object, lifetime: number): Promise<PushOutcome>;
}

/** Those of Chrome, Firefox, Safari and Edge. */
const PUSH_SERVICES =
  /^https:\/\/(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com|([\w-]+\.)+push\.apple\.com|([\w-]+\.)+notify\.windows\.com)$/;
const TIME_OUT = 10 * SECOND;
/** No connection was made, which is as definite as a refusal. */
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

export interface PushSettings {
  /** Where phones reach the server. Push services are told it, as the sender's contact. */
  url?: string;
  /** Origins to push to besides the browsers' own services. */
  pushOrigins: readonly string[];
}

function outcomeOf(status: number): PushOutcome {
  if (status < 300) return 'pushed';
  if (status === 404 || status === 410) return 'gone';
  if (status === 429 || status === 500 || status === 503) return 'busy';
  return status > 500 ? 'unknown' : 'refused';
}

export async function openPusher(
  db: Db,
  { url, pushOrigins }: PushSettings,
  now = Date.now,
): Promise<Pusher> {
  const keys = await agreedValue(db, 'vapid', generateVAPIDKeys());
  const subject = url?.startsWith('https:') ? url : 'mailto:unlit@example.org';
  // Signing costs more than all the rest of a push. A signature lasts 12 hours, and is used for one.
  const signed = memoised((key) => {
    const [origin] = key.split(' ');
    return getVapidHeaders(origin, subject, keys.publicKey, keys.privateKey, 'aes128gcm').Authorization;
  }, 100);
  const allows = (endpoint: string): boolean => {
    const { origin, href } = new URL(endpoint);
    return (
      href.startsWith(`${origin}/`) &&
      (PUSH_SERVICES.test(origin) || pushOrigins.some((more) => new URL(more).origin === origin))
    );
  };
  // By subscription, since a service may be limiting only one device.
  const restsUntil = new Map<string, number>();
  return {
    publicKey: keys.publicKey,
    allows,
    async send(subscription, payload, lifetime) {
      if (!allows(subscription.endpoint)) return 'gone';
      if (now() < (restsUntil.get(subscription.endpoint) ?? 0)) return 'busy';
      restsUntil.delete(subscription.endpoint);
      const options = {
        headers: {
          Authorization: signed(`${new URL(subscription.endpoint).origin} ${Math.floor(Date.now() / HOUR)}`),
        },
        TTL: Math.max(0, Math.ceil(lifetime / SECOND)),
        urgency: 'high',
      } as const;
      const { endpoint, headers, body } = generateRequestDetails(
        subscription,
        JSON.stringify(payload),
        options,
      );
      try {
        const request = { method: 'POST', headers, body: new Uint8Array(body), redirect: 'manual' } as const;
        const answer = await fetch(endpoint, { ...request, signal: AbortSignal.timeout(TIME_OUT) });
        await answer.body?.cancel();
        const outcome = outcomeOf(answer.status);
        if (outcome === 'busy') restsUntil.set(endpoint, now() + Math.min(retryAfter(answer.headers), DAY));
        return outcome;
      } catch (error) {
        return NEVER_SENT.includes(Object(Object(error).cause).code) ? 'busy' : 'unknown';
      }
    },
  };
}
