import type { z } from 'zod';
import { UnlitError } from '../core/errors.ts';
import type { RunHooks } from '../core/progress.ts';
import { readModel } from '../signals/model-folder.node.ts';
import type { Recommendations, Timeline } from '../signals/posts/authors.node.ts';
import type { recommendOptions, timelineOptions } from '../signals/posts/options.ts';
import type { SavedModel } from '../signals/signal.node.ts';
import { splitHooks } from './hooks.ts';

export type TimelineOptions = z.input<typeof timelineOptions> & RunHooks;
export type RecommendOptions = z.input<typeof recommendOptions> & RunHooks;

async function readPostsModel(model: string, hooks: RunHooks): Promise<SavedModel> {
  const saved = await readModel(model);
  if (saved.card.signal !== 'posts')
    throw new UnlitError('bad-model', 'This is not a posts model.', 'Give one from `unlit train posts`.', {
      file: saved.file,
    });
  for (const notice of saved.card.notices) hooks.onNote?.(notice);
  return saved;
}

/** Each author's attempts to quit, and how they ended, from labels where posts have them and else from a posts model. */
export async function timelines(
  model: string,
  study: string,
  options: TimelineOptions = {},
): Promise<Timeline[]> {
  const [hooks, settings] = splitHooks(options);
  const saved = await readPostsModel(model, hooks);
  return (await import('../signals/posts/authors.node.ts')).timelines(saved, study, settings, hooks);
}

/** Other members' posts that suit one author's stage and what they wrote. */
export async function recommend(
  model: string,
  study: string,
  options: RecommendOptions,
): Promise<Recommendations> {
  const [hooks, settings] = splitHooks(options);
  const saved = await readPostsModel(model, hooks);
  return (await import('../signals/posts/authors.node.ts')).recommend(saved, study, settings, hooks);
}
