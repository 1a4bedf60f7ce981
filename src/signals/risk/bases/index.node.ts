import type { RunHooks } from '../../../core/progress.ts';
import type { ReadOptions } from '../../../study/options.ts';
import type { Study } from '../../../study/study.node.ts';
import { baseOf } from '../../model-folder.node.ts';
import type { SavedModel } from '../../signal.node.ts';
import { STREAMS, type Stream } from '../cues.ts';
import type { StreamScore } from '../timeline.ts';
import type { Base } from './base.node.ts';

/** Loaded on demand, so that a study of surveys alone pays for none. */
export const BASES: Record<Stream, () => Promise<{ base: Base }>> = {
  sensors: () => import('./sensors.node.ts'),
  photos: () => import('./photos.node.ts'),
  posts: () => import('./posts.node.ts'),
};

/** Each participant's scores, from the base models that a risk model holds. */
export async function streamScores(
  model: SavedModel,
  study: Study,
  options: ReadOptions & { jobs?: number },
  hooks: RunHooks,
): Promise<Map<string, StreamScore[]>> {
  const all = new Map<string, StreamScore[]>();
  for (const source of STREAMS) {
    const saved = baseOf(model, source);
    if (!saved) continue;
    const scores = study.files.tables[source]
      ? await (await BASES[source]()).base.scores(saved, study, options, hooks)
      : [];
    if (scores.length === 0) hooks.onNote?.(`The model also reads ${source}, and finds none to score here.`);
    for (const { participant, time, received, value } of scores) {
      if (!all.has(participant)) all.set(participant, []);
      all.get(participant)?.push({ source, time, received, value });
    }
  }
  return all;
}
