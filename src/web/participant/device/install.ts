import { signal } from '../../common/signal.ts';
import { isIos } from './platform.ts';

/** Set while the browser is willing to show its own installation dialog. */
export const installOffer = signal<{ prompt(): Promise<unknown> } | undefined>(undefined);

export function prepareInstalling(): void {
  addEventListener('beforeinstallprompt', (event) => {
    event.preventDefault();
    installOffer.set(event as Event & { prompt(): Promise<unknown> });
  });
  addEventListener('appinstalled', () => installOffer.set(undefined));
  // An app installed on iOS starts with empty storage, so it must open at the address that holds the code.
  if (isIos)
    document.querySelector('link[rel=manifest]')?.setAttribute('href', '/app/manifest-here.webmanifest');
}
