import type { RunHooks } from '../../core/progress.ts';
import { readForum } from '../../study/forum.node.ts';
import type { ReadOptions } from '../../study/options.ts';
import { openStudy, type Study } from '../../study/study.node.ts';
import type { Community } from './community.ts';
import type { Lexicon } from './text/lexicon.ts';
import { Dictionary } from './text/tokens.ts';
import { arrange } from './threads.ts';

const PAGE = 2 ** 18;

export interface Loading extends ReadOptions {
  lexicon: Lexicon;
  retrospective: boolean;
  label?: string;
}

/** `path` is a study folder or a bare table of posts. */
export async function loadCommunity(
  path: string,
  { timezone, dates, lexicon, retrospective, label }: Loading,
  hooks: RunHooks,
): Promise<{ study: Study; community: Community }> {
  const study = await openStudy(path, { timezone, dates, ...hooks, bare: 'posts' });
  const dictionary = new Dictionary();
  const tokens: Int32Array[] = [];
  // Posts share pages, as a buffer for each would cost more than its tokens.
  let free = new Int32Array(0);
  const forum = await readForum(study, {
    ...hooks,
    label,
    onText(title, text) {
      const own = dictionary.tokenise(title, text);
      if (own.length > free.length) free = new Int32Array(Math.max(PAGE, own.length));
      free.set(own);
      tokens.push(free.subarray(0, own.length));
      free = free.subarray(own.length);
    },
  });
  return {
    study,
    community: { ...forum, ...arrange(forum, retrospective), words: dictionary.words, tokens, lexicon },
  };
}
