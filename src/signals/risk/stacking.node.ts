// Out-of-fold stream scores. No row gets a score from a base model that saw its person, and no fit of the
// fusion gets one from a base model that saw anyone it is tested on.
import { UnlitError } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import type { Trained } from '../signal.node.ts';
import type { Observation, Trainer } from './bases/base.node.ts';
import { BASES } from './bases/index.node.ts';
import type { Latest, Stream } from './cues.ts';
import type { Dataset } from './dataset.node.ts';
import type { Plan } from './folds.ts';
import type { TrainSettings } from './options.ts';
import { byReceipt, newestOf } from './timeline.ts';

export interface Stacked {
  name: Stream;
  /** For each plan, each row's newest score. */
  latest: Latest[Stream][][];
  /** Fitted on everyone, if that was asked for. */
  model: Trained | undefined;
}

/** For each row, the newest observation that had arrived, as its place among them all. */
function newestForRows(
  { examples, people }: Pick<Dataset, 'examples' | 'people'>,
  observations: Observation[],
): (number | undefined)[] {
  const byPerson = new Map(people.map(({ id }): [string, (Observation & { place: number })[]] => [id, []]));
  for (const [place, own] of observations.entries()) byPerson.get(own.participant)?.push({ ...own, place });
  const finders = [...byPerson.values()].map((own) => newestOf(own.sort(byReceipt)));
  return Array.from(examples.time, (time, row) => finders[examples.person[row]](time)?.place);
}

export async function crossFit(
  dataset: Pick<Dataset, 'examples' | 'people'>,
  trainer: Omit<Trainer, 'fitAll'>,
  plans: readonly Plan[],
  progress: Progress,
): Promise<Stacked['latest']> {
  const { observations } = trainer;
  const newest = newestForRows(dataset, observations);
  const needed = [...new Set(newest)].filter((place) => place !== undefined);
  if (needed.length === 0)
    throw new UnlitError(
      'not-enough-data',
      'Nothing had arrived by any time that is scored.',
      'Check the times.',
    );
  // Two plans that each hide one group and score the other share that fit.
  const fits = new Map<string, { without: Set<string>; scored: Set<string> }>();
  const fitOfPerson = plans.map(({ hidden, groups }) => {
    const keys = new Map<string, string>();
    for (const group of [hidden, ...groups]) {
      const without = new Set([...hidden, ...group].sort());
      const key = JSON.stringify([...without]);
      const { scored } = fits.get(key) ?? { scored: new Set<string>() };
      fits.set(key, { without, scored });
      for (const id of group) {
        keys.set(id, key);
        scored.add(id);
      }
    }
    return keys;
  });
  const done = await Promise.all(
    [...fits].map(async ([key, { without, scored }]) => {
      const wanted: Rows = Int32Array.from(
        needed.filter((place) => scored.has(observations[place].participant)),
      );
      const onProgress = progress.reserve(wanted.length > 0 ? 1 : 0);
      const values = wanted.length > 0 ? await trainer.score(without, wanted) : [];
      onProgress(1);
      return [key, new Map(Array.from(wanted, (place, index) => [place, values[index]]))] as const;
    }),
  );
  const scores = new Map(done);
  return fitOfPerson.map((keys) =>
    newest.map((place) => {
      if (place === undefined) return undefined;
      const { participant, time } = observations[place];
      return { time, value: scores.get(keys.get(participant) as string)?.get(place) as number };
    }),
  );
}

/** A row that cannot be read is the user's to correct. Too little data, or a missing file or backbone, is not. */
function costsOnlyItsSource(error: unknown, stream: Stream): error is UnlitError {
  if (!(error instanceof UnlitError)) return false;
  const lacksPictures = stream === 'photos' && error.code === 'bad-input' && error.place?.row === undefined;
  return error.code === 'not-enough-data' || error.code === 'bad-model' || lacksPictures;
}

/** Each of the dataset's streams that can be fitted, and why the others cannot. */
export async function stack(
  dataset: Dataset,
  plans: readonly Plan[],
  settings: TrainSettings & { keep: boolean },
  hooks: RunHooks,
): Promise<{ stacked: Stacked[]; leftOut: Partial<Record<Stream, string>> }> {
  const stacked: Stacked[] = [];
  const leftOut: Partial<Record<Stream, string>> = {};
  for (const [index, name] of dataset.streams.entries()) {
    const progress = new Progress((share) => hooks.onProgress?.((index + share) / dataset.streams.length));
    const { base } = await BASES[name]();
    try {
      await base.withTrainer(
        dataset.study,
        settings,
        { ...hooks, onProgress: undefined },
        async (trainer) => {
          const [latest, model] = await Promise.all([
            crossFit(dataset, trainer, plans, progress),
            settings.keep ? trainer.fitAll() : undefined,
          ]);
          stacked.push({ name, latest, model });
        },
      );
    } catch (error) {
      if (!costsOnlyItsSource(error, name)) throw error;
      // The message may name a file, which a report must not.
      leftOut[name] =
        error.code === 'bad-model'
          ? 'Their backbone could not be loaded.'
          : error.code === 'bad-input'
            ? 'They could not be read.'
            : error.problem;
      hooks.onNote?.(`The source ${name} is left out. ${error.problem} ${error.remedy}`);
    }
  }
  return { stacked, leftOut };
}
