import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

function installed(...names) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

export const CHROMIUM = installed('chromium', 'chromium-browser', 'google-chrome');
/** The same engine with no window around each page, which is quicker. It has no notifications or sensors. */
export const HEADLESS_SHELL = installed('chromium-headless-shell') ?? CHROMIUM;
