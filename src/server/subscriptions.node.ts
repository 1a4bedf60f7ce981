import { ECDH } from 'node:crypto';
import type { PushSubscription } from 'web-push';
import { Refusal } from './problems.ts';
import type { Pusher } from './prompts/push.node.ts';

export function checkSubscription(pusher: Pusher, { endpoint, keys }: PushSubscription): void {
  if (!pusher.allows(endpoint)) throw new Refusal('bad-request', 'This is not a known push service.');
  try {
    ECDH.convertKey(keys.p256dh, 'prime256v1', 'base64url');
  } catch {
    throw new Refusal('bad-request', 'keys.p256dh is not a public key.');
  }
}
