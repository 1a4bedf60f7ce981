// The photos signal's head on the image alone: how much a place looks like those where people smoked.
import { UnlitError } from '../../../core/errors.ts';
import type { Rows } from '../../../core/numbers.ts';
import { deriveSeed, Random } from '../../../core/random.ts';
import { riskFrom } from '../../../evaluation/calibration.ts';
import { countDistinct } from '../../../evaluation/examples.ts';
import type { Photo } from '../../../study/photos.node.ts';
import { parseCard } from '../../model-folder.node.ts';
import { readAlbum } from '../../photos/album.node.ts';
import { type Scorer, scorer } from '../../photos/card.ts';
import { loadDataset } from '../../photos/dataset.node.ts';
import { foldsByPerson, GRID, HEAD_EPOCHS } from '../../photos/fit.node.ts';
import { sightOf } from '../../photos/held-out.ts';
import { withPhotoCrew } from '../../photos/look.node.ts';
import { trainOptions } from '../../photos/options.ts';
import { lookWith } from '../../photos/scoring.node.ts';
import { logOddsIn, type Raw } from '../../photos/sight.ts';
import { photoModel } from '../../photos/train.node.ts';
import type { Base, Observation } from './base.node.ts';

const MODEL = 'image-only';
const INNER_FOLDS = 3;
/** Stacking takes up to 15 fits, so only the epochs are tuned. */
const HEAD = GRID.filter(({ width, dropout }) => width === 64 && dropout > 0).slice(-1);

function observed({ person, time, received }: Photo): Observation {
  return { participant: person.id, time, received };
}

/** A photo's score, from what the model's graph gave for it. */
export function smokingIn(raw: Raw, { outputs }: Scorer): number {
  const output = outputs.findIndex(({ name }) => name === 'smoking');
  return riskFrom(logOddsIn(raw, output, outputs[output]));
}

export const base: Base = {
  withTrainer: (study, { jobs, seed, epochs, backbone, timezone, dates }, hooks, use) =>
    withPhotoCrew({ ...hooks, jobs }, async (crew) => {
      const settings = trainOptions.parse({ seed, backbone, timezone, dates });
      const wanted = { backbone: false, named: backbone !== undefined };
      const dataset = await loadDataset(study.path, settings, wanted, crew, {
        ...hooks,
        onProgress: undefined,
      });
      const { data, photos, rows } = dataset;
      const smoking = dataset.outputs.indexOf('smoking');
      if (smoking < 0)
        throw new UnlitError(
          'not-enough-data',
          'The photos are not labelled both smoking and not.',
          'Label them.',
        );
      // A photo taken for a report shows the cigarette that is already known.
      const prompted = rows.filter((row) => !photos[row].ofReport);
      const fitWithout = async (without: ReadonlySet<string>, target: Rows) => {
        const train = rows.filter((row) => !without.has(photos[row].person.id));
        const folds = Math.min(INNER_FOLDS, countDistinct(data.person, train));
        if (folds < 2)
          throw new UnlitError(
            'not-enough-data',
            'Training would have photos of fewer than 2 people.',
            'Add people.',
          );
        const own = deriveSeed(seed, 'photos', ...[...without].sort());
        const task = {
          train,
          target,
          inner: foldsByPerson(dataset, train, folds, new Random(own, 'inner')),
          variants: [{ name: MODEL, groups: ['image' as const] }],
          grid: HEAD,
          epochs: epochs ? [epochs] : HEAD_EPOCHS,
          personalises: false,
          seed: own,
        };
        return (await crew.run('nested', { data, task }, train.length))[0];
      };
      return use({
        observations: Array.from(prompted, (row) => observed(photos[row])),
        async score(without, chosen) {
          const { target, tuning } = await fitWithout(
            without,
            chosen.map((index) => prompted[index]),
          );
          return Float64Array.from(chosen, (_, index) =>
            riskFrom(sightOf(target, index, smoking, tuning[smoking]).logOdds),
          );
        },
        fitAll: async () =>
          photoModel(dataset, await fitWithout(new Set(), rows.slice(0, 0)), MODEL, settings),
      });
    }),

  scores: (saved, study, options, hooks) =>
    withPhotoCrew({ ...hooks, jobs: options.jobs }, async (crew) => {
      const model = parseCard(scorer, saved.card, saved.file);
      const album = await readAlbum(study.path, { ...options, ...hooks });
      // A model trained on stored features has no backbone to open a file with.
      const photos = album.photos
        .map((photo) => (saved.graphs['model.onnx'] ? photo : { ...photo, path: '' }))
        .filter(({ ofReport, path, id }) => !ofReport && (path || album.stored?.byId.has(id)));
      if (photos.length === 0) return [];
      const subjects = { source: album.file, photos, album: { ...album, photos } };
      const looks = await lookWith(saved, model, subjects, crew, hooks);
      return looks.flatMap((look, row) =>
        look ? { ...observed(photos[row]), value: smokingIn(look, model) } : [],
      );
    }),
};
