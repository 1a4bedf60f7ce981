// The posts signal's default model. A post's score is the chance that it does not show its author as quit.
import { UnlitError } from '../../../core/errors.ts';
import { type Rows, take } from '../../../core/numbers.ts';
import { Progress } from '../../../core/progress.ts';
import { deriveSeed } from '../../../core/random.ts';
import type { Forum } from '../../../study/forum.ts';
import { plainId } from '../../../study/ids.ts';
import type { Study } from '../../../study/study.node.ts';
import { blended, chancesFrom } from '../../posts/chances.ts';
import { loadDataset, MIN_AUTHORS } from '../../posts/dataset.node.ts';
import { fitModels, shareCommunity, withPostsCrew } from '../../posts/fit.node.ts';
import { trainOptions } from '../../posts/options.ts';
import { scoreRows, withScoring } from '../../posts/scoring.node.ts';
import { postsModel } from '../../posts/train.node.ts';
import type { Base, Observation } from './base.node.ts';

const MODEL = 'linear';

/** From author to participant. */
async function readLinks(study: Study): Promise<Map<string, string>> {
  const links = new Map<string, string>();
  if (study.files.tables.authors)
    await (await study.table('authors')).each((row) => {
      if (row.has('participant'))
        links.set(plainId(row.text('author')), study.roster.get(row.text('participant')).id);
    });
  return links;
}

function postsOfParticipants(
  { authors, author, time, order }: Forum & { order: Rows },
  links: Map<string, string>,
): { rows: Rows; observations: Observation[] } {
  const rows = order.filter((row) => links.has(authors[author[row]]));
  const observations = Array.from(rows, (row) => ({
    participant: links.get(authors[author[row]]) as string,
    time: time[row],
    received: time[row],
  }));
  return { rows, observations };
}

export const base: Base = {
  async withTrainer(study, { jobs, seed, timezone, dates }, hooks, use) {
    const links = await readLinks(study);
    if (links.size === 0)
      throw new UnlitError(
        'not-enough-data',
        'No author is linked to a participant.',
        'Add a participant column to the authors table.',
      );
    return withPostsCrew({ ...hooks, jobs }, async (crew) => {
      const settings = trainOptions.parse({ seed, timezone, dates });
      const dataset = await loadDataset(study.path, { ...settings, split: 'author' }, [MODEL], hooks);
      const { community, positive } = dataset;
      const { rows, observations } = postsOfParticipants(community, links);
      shareCommunity(crew, dataset);
      const fitWithout = async (without: ReadonlySet<string>, target: Rows, keep: boolean) => {
        const train = dataset.rows.filter(
          (row) => !without.has(links.get(community.authors[community.author[row]]) as string),
        );
        if (new Set(take(positive, train)).size < 2)
          throw new UnlitError(
            'not-enough-data',
            'Training would have posts of one status only.',
            'Label more.',
          );
        const job = {
          dataset,
          crew,
          // A score needs only the chance of quit.
          heads: keep ? 2 : 1,
          calibrate: true,
          minAuthors: MIN_AUTHORS,
          tuning: settings,
          keep,
        };
        const own = deriveSeed(seed, 'posts', ...[...without].sort());
        return (await fitModels([MODEL], train, target, { ...job, progress: new Progress(), seed: own }))[0];
      };
      return use({
        observations,
        async score(without, wanted) {
          const { members, calibration } = await fitWithout(
            without,
            wanted.map((index) => rows[index]),
            false,
          );
          const scores = members.map(({ target }) => target);
          return chancesFrom(blended(MODEL, scores), calibration)[0].map((quit) => 1 - quit);
        },
        fitAll: async () =>
          postsModel(dataset, await fitWithout(new Set(), rows.slice(0, 0), true), MODEL, settings),
      });
    });
  },

  async scores(saved, study, options, hooks) {
    const links = await readLinks(study);
    if (links.size === 0) return [];
    return withScoring(saved, study.path, options, hooks, async (scoring) => {
      const { rows, observations } = postsOfParticipants(scoring.community, links);
      const [quit] = await scoreRows(scoring, rows);
      return observations.map((own, index) => ({ ...own, value: 1 - quit[rows[index]] }));
    });
  },
};
