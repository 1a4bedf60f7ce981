import { quote, UnlitError } from '../../core/errors.ts';
import { anyOf } from '../../core/text.ts';
import { PHOTOS_PROTOCOL } from './photos.ts';
import { SENSORS_PROTOCOL } from './sensors.ts';
import { TRIAL_PROTOCOL } from './trial.ts';

export const TEMPLATES = new Map([
  ['sensors', SENSORS_PROTOCOL],
  ['photos', PHOTOS_PROTOCOL],
  ['trial', TRIAL_PROTOCOL],
]);

/** A ready `study.yaml`: after the sensors paper, after the photos paper, or a trial of timely support. */
export function protocolTemplate(name: string): string {
  const text = TEMPLATES.get(name.toLowerCase());
  if (text) return text;
  throw new UnlitError(
    'usage',
    `There is no protocol ${quote(name)}.`,
    `Use ${anyOf([...TEMPLATES.keys()])}.`,
  );
}
