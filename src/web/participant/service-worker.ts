/// <reference lib="webworker" />
import { cleanupOutdatedCaches, createHandlerBoundToURL, precacheAndRoute } from 'workbox-precaching';
import { NavigationRoute, registerRoute } from 'workbox-routing';
import { BACKGROUND_SYNC, sync } from './data/sync.ts';

declare const self: ServiceWorkerGlobalScope;

precacheAndRoute(self.__WB_MANIFEST);
cleanupOutdatedCaches();
registerRoute(new NavigationRoute(createHandlerBoundToURL('index.html')));

// A new release waits until a page says that the moment is safe.
self.addEventListener('message', ({ data }) => {
  if (data?.type === 'SKIP_WAITING') void self.skipWaiting();
});
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('sync', (event) => {
  const background = event as ExtendableEvent & { tag: string };
  if (background.tag === BACKGROUND_SYNC) background.waitUntil(sync());
});

// Every push shows something, or iOS ends the subscription. Anyone may see a lock screen, so the words are
// fixed, and the same for a survey and a message.
self.addEventListener('push', (event) => {
  const options = {
    body: 'There is something for you in the app.',
    tag: 'prompt',
    renotify: true,
    icon: 'icon-192.png',
  };
  event.waitUntil(Promise.allSettled([self.registration.showNotification('Unlit', options), sync()]));
});

async function bringToFront(): Promise<void> {
  const [open] = await self.clients.matchAll({ type: 'window' });
  await (open ? open.focus() : self.clients.openWindow(self.registration.scope));
}

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(bringToFront());
});
