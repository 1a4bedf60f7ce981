/// <reference lib="webworker" />
// Shows that an alert has come, and does nothing else. A locked screen must reveal no study, person or answer.

declare const self: ServiceWorkerGlobalScope;

self.addEventListener('push', (event) => {
  const options = {
    body: 'Something needs your attention.',
    tag: 'alert',
    renotify: true,
    requireInteraction: true,
  };
  event.waitUntil(self.registration.showNotification('Unlit', options));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow('/dashboard/'));
});

export {};
