import { Workbox } from 'workbox-window';

import { signal } from '../../common/signal.ts';
import { isVisible } from './platform.ts';

/** Set while a new release is waiting. Applying it reloads every tab; the outbox and drafts are stored. */
export const update = signal<{ apply(): void } | undefined>(undefined);

let canInterrupt = false;

/** For a screen with nothing under way: left in the background, it takes a waiting release unasked. */
export function allowUpdates(): () => void {
  canInterrupt = true;
  return () => {
    canInterrupt = false;
  };
}

export async function watchForUpdates(): Promise<void> {
  if (!('serviceWorker' in navigator)) return;
  const workbox = new Workbox('/app/service-worker.js');
  const apply = (): void => workbox.messageSkipWaiting();
  workbox.addEventListener('waiting', ({ wasWaitingBeforeRegister }) =>
    wasWaitingBeforeRegister ? apply() : update.set({ apply }),
  );

  // The first worker takes over a page of its own release. Any later one has removed this page's files.
  let hadWorker = Boolean(navigator.serviceWorker.controller);
  navigator.serviceWorker.addEventListener('controllerchange', () => {
    if (hadWorker) location.reload();
    hadWorker = true;
  });

  await workbox.register();
  // An installed app may go weeks without a page load, which is when browsers look for a release.
  document.addEventListener('visibilitychange', () => {
    if (isVisible()) workbox.update().catch(() => {});
    else if (canInterrupt) update.get()?.apply();
  });
}
