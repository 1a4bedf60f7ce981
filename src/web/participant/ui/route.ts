import { signal } from '../../common/signal.ts';

/** `#/screen/id` inside the app; `#join=code` and `#recover=code` from a link. No server sees either. */
export interface Route {
  screen: string;
  id: string;
}

function current(): Route {
  const [, screen = 'today', id = ''] = /^#\/?([a-z-]+)(?:[/=](.*))?$/.exec(location.hash) ?? [];
  try {
    return { screen, id: decodeURIComponent(id) };
  } catch {
    return { screen, id };
  }
}

export const route = signal(current());
addEventListener('hashchange', () => route.set(current()));

export function href(screen: string, id?: string): string {
  return id ? `#/${screen}/${encodeURIComponent(id)}` : `#/${screen}`;
}

/** Replaces this screen, so that going back does not return to something finished. */
export function show(screen: string, id?: string): void {
  history.replaceState(null, '', href(screen, id));
  route.set(current());
}
