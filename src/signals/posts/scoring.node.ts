import { setImmediate } from 'node:timers/promises';
import { throwIfAborted } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import { inParts } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf } from '../../core/text.ts';
import type { ReadOptions } from '../../study/options.ts';
import type { Study } from '../../study/study.node.ts';
import type { Crew, CrewOptions } from '../crew.node.ts';
import { damagedModel, graphOf, parseCard } from '../model-folder.node.ts';
import type { SavedModel } from '../signal.node.ts';
import { type Member, type Scorer, scorer } from './card.ts';
import { blended, type Chances, chancesFrom } from './chances.ts';
import { type Batch, batchOf, type Community } from './community.ts';
import { withPostsCrew } from './fit.node.ts';
import { loadCommunity } from './load.node.ts';
import { type HeadScores, openMember } from './members.ts';
import type { Tasks } from './worker.node.ts';

const POSTS_PER_BATCH = 256;
const POSTS_PER_ENCODING = 64;
const ENCODER_BYTES = 400e6;

/** A saved model, opened on a community. */
export interface Scoring {
  study: Study;
  community: Community;
  model: Scorer;
  score(batch: Batch): Promise<Chances>;
}

async function opened(
  member: Member,
  community: Community,
  crew: Crew<Tasks> | undefined,
): Promise<(batch: Batch) => HeadScores | Promise<HeadScores>> {
  if (member.kind === 'sparse') return openMember(member, community);
  const read = (await import('./encoder/packing.ts')).pieceReader(member.tokenizer, community.words);
  return async ({ tokens }) => {
    const parts = await Promise.all(
      inParts(tokens, POSTS_PER_ENCODING).map((own) =>
        (crew as Crew<Tasks>).run('encode', own.map(read), own.length),
      ),
    );
    return [0, 1].map((head) => Float64Array.from(parts.flatMap((part) => [...part[head]])));
  };
}

/** Only the encoder needs other processes. Sending them the posts would cost the rest more than it saves. */
export function withModel<T>(
  saved: SavedModel,
  options: CrewOptions,
  use: (model: Scorer, openOn: (community: Community) => Promise<Scoring['score']>) => Promise<T>,
): Promise<T> {
  const model = parseCard(scorer, saved.card, saved.file);
  const run = async (crew?: Crew<Tasks>): Promise<T> => {
    crew?.open([graphOf(saved, 'model.onnx')], ENCODER_BYTES);
    return use(model, async (community) => {
      const members = await Promise.all(model.members.map((member) => opened(member, community, crew)));
      return async (batch) => {
        await setImmediate();
        throwIfAborted(options.signal);
        const scores = blended(model.model, await Promise.all(members.map((member) => member(batch))));
        const chances = chancesFrom(scores, model.calibration);
        if (chances[1].some(Number.isNaN))
          throw damagedModel(saved.file, 'its weights do not fit its features');
        return chances;
      };
    });
  };
  return model.members.some(({ kind }) => kind === 'encoder') ? withPostsCrew(options, run) : run();
}

export function withScoring<T>(
  saved: SavedModel,
  path: string,
  { jobs, timezone, dates }: ReadOptions & { jobs?: number },
  hooks: RunHooks,
  use: (scoring: Scoring) => Promise<T>,
): Promise<T> {
  return withModel(saved, { ...hooks, jobs }, async (model, openOn) => {
    const { lexicon, retrospective } = model;
    const { study, community } = await loadCommunity(
      path,
      { timezone, dates, lexicon, retrospective },
      hooks,
    );
    if (study.settings.simulated) hooks.onNote?.('This study is simulated.');
    const absent = model.tables.filter((name) => !study.files.tables[name]);
    if (absent.length > 0)
      hooks.onNote?.(
        `The model was trained with ${allOf(absent)}, which this study lacks, so every author looks newer.`,
      );
    return use({ study, community, model, score: await openOn(community) });
  });
}

/** An entry for every post of the community; only those of `rows` are scored. */
export async function scoreRows(
  { community, score }: Pick<Scoring, 'community' | 'score'>,
  rows: Rows,
  onProgress?: (share: number) => void,
): Promise<Chances> {
  const all = [0, 1, 2].map(() => new Float64Array(community.ids.length)) as Chances;
  for (let start = 0; start < rows.length; start += POSTS_PER_BATCH) {
    const batch = batchOf(community, rows.subarray(start, start + POSTS_PER_BATCH));
    for (const [status, chances] of (await score(batch)).entries())
      for (let i = 0; i < chances.length; i++) all[status][batch.rows[i]] = chances[i];
    onProgress?.((start + batch.rows.length) / rows.length);
  }
  return all;
}
