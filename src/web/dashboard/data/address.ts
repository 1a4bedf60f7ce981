// Addresses are `#/part/part`, which no server or proxy sees.
import { signal } from '../../common/signal.ts';

function current(): string[] {
  try {
    return location.hash.split('/').slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const address = signal(current());
addEventListener('hashchange', () => address.set(current()));

export function hrefTo(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join('/')}`;
}

export function go(href: string): void {
  location.hash = href;
}
