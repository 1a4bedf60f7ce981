import { quote, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { PHOTO_LABELS } from '../../core/records.ts';
import { countedPeople } from '../../core/text.ts';
import { parseCard } from '../model-folder.node.ts';
import type { SavedModel } from '../signal.node.ts';
import { readAlbum } from './album.node.ts';
import { scorer } from './card.ts';
import { withPhotoCrew } from './look.node.ts';
import { personaliseOptions } from './options.ts';
import { fitPersonal } from './personal.ts';
import { lookWith } from './scoring.node.ts';
import { sightIn } from './sight.ts';
import type { PhotoCard } from './train.node.ts';

const PERSONALISED =
  'This model is personalised: it describes one person, so share it only as you would their data.';

/** The saved model's card with one person's corrections, which replace any earlier ones. */
export function personalise(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<PhotoCard> {
  const { participant, ...settings } = parseOptions(personaliseOptions, options);
  if (saved.card.signal !== 'photos')
    throw new UnlitError(
      'usage',
      'Only a photos model can be personalised.',
      'Train one with `unlit train photos`.',
    );
  const model = parseCard(scorer, saved.card, saved.file);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    const album = await readAlbum(path, { ...settings, ...hooks });
    const photos = album.photos.filter(
      ({ person, labels }) => (participant ?? person.id) === person.id && labels.some(Number.isFinite),
    );
    const people = new Set(photos.map(({ person }) => person)).size;
    if (people !== 1) {
      const problem = participant
        ? `${quote(participant)} has no labelled photos.`
        : `The labelled photos come from ${countedPeople(people)}.`;
      throw new UnlitError('not-enough-data', problem, 'Name one person who has some with --participant.', {
        file: album.file,
      });
    }
    const looks = await lookWith(
      saved,
      model,
      { source: album.file, photos, album: { ...album, photos } },
      crew,
      hooks,
    );
    const outputs = model.outputs.map((own, output) => {
      const confirmed = photos.flatMap(({ labels }, row) => {
        const label = labels[PHOTO_LABELS.indexOf(own.name)];
        return looks[row] && !Number.isNaN(label) ? { ...sightIn(looks[row], output, own), label } : [];
      });
      return { ...own, personal: fitPersonal(confirmed, own.personalVariance) };
    });
    return {
      ...(saved.card as PhotoCard),
      outputs,
      notices: [...new Set([...saved.card.notices, PERSONALISED])],
    };
  });
}
