import { signal } from '../../common/signal.ts';
import { callAsMe } from '../data/account.ts';

const canPush = 'serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window;

export const pushStatus = signal<'unavailable' | 'blocked' | 'off' | 'on'>(canPush ? 'off' : 'unavailable');

function bytesOf(base64url: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** Subscriptions lapse without notice, so this runs at every start. It asks the person nothing. */
export async function renewPush(pushKey: string): Promise<void> {
  if (!canPush) return;
  if (Notification.permission !== 'granted')
    return pushStatus.set(Notification.permission === 'denied' ? 'blocked' : 'off');
  const { pushManager } = await navigator.serviceWorker.ready;
  const applicationServerKey = bytesOf(pushKey);
  const old = await pushManager.getSubscription();
  const oldKey = old?.options.applicationServerKey;
  if (oldKey && new Uint8Array(oldKey).join() !== applicationServerKey.join()) await old.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint, keys } = subscription.toJSON();
  await callAsMe('PUT', '/push', { body: { endpoint, keys } });
  pushStatus.set('on');
}

/** Needs a tap. */
export async function enablePush(pushKey: string): Promise<void> {
  await Notification.requestPermission();
  await renewPush(pushKey);
}

/** Never fails: the server sends nothing to someone who has left, whether or not this works. */
export async function dropPush(): Promise<void> {
  if (!canPush) return;
  pushStatus.set('off');
  await navigator.serviceWorker
    .getRegistration()
    .then(async (registration) => (await registration?.pushManager.getSubscription())?.unsubscribe())
    .catch(() => {});
}

export async function clearNotifications(): Promise<void> {
  if (!canPush) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications()) ?? []) notification.close();
}
