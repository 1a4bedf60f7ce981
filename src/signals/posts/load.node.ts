import type { RunHooks } from '../../core/progress.ts';
import { readForum } from '../../study/forum.node.ts';
import type { Forum } from '../../study/forum.ts';
import type { ReadOptions } from '../../study/options.ts';
import { openStudy, type Study } from '../../study/study.node.ts';
import type { Community } from './community.ts';
import type { Lexicon } from './text/lexicon.ts';
import { Dictionary } from './text/tokens.ts';
import { arrange } from './threads.ts';

const PAGE = 2 ** 18;

/** How a model reads a community. */
export interface Reading {
  lexicon: Lexicon;
  retrospective: boolean;
}

export interface Loading extends ReadOptions, Reading {
  label?: string;
}

/** Turns posts into tokens as they are added, so that their text need not be kept. */
export class Tokeniser {
  readonly #dictionary = new Dictionary();
  readonly #tokens: Int32Array[] = [];
  // Posts share pages, as a buffer for each would cost more than its tokens.
  #free = new Int32Array(0);

  add(title: string, text: string): void {
    const own = this.#dictionary.tokenise(title, text);
    if (own.length > this.#free.length) this.#free = new Int32Array(Math.max(PAGE, own.length));
    this.#free.set(own);
    this.#tokens.push(this.#free.subarray(0, own.length));
    this.#free = this.#free.subarray(own.length);
  }

  /** `forum` has the posts that were added, in that order. */
  community(forum: Forum, { lexicon, retrospective }: Reading): Community {
    const { words } = this.#dictionary;
    return { ...forum, ...arrange(forum, retrospective), words, tokens: this.#tokens, lexicon };
  }
}

/** `path` is a study folder or a bare table of posts. */
export async function loadCommunity(
  path: string,
  { timezone, dates, label, ...reading }: Loading,
  hooks: RunHooks,
): Promise<{ study: Study; community: Community }> {
  const study = await openStudy(path, { timezone, dates, ...hooks, bare: 'posts' });
  const tokeniser = new Tokeniser();
  const onText = (title: string, text: string): void => tokeniser.add(title, text);
  const forum = await readForum(study, { ...hooks, label, onText });
  return { study, community: tokeniser.community(forum, reading) };
}
