import type { RunHooks } from '../../core/progress.ts';
import { readForum } from '../../study/forum.node.ts';
import type { Forum } from '../../study/forum.ts';
import type { ReadOptions } from '../../study/options.ts';
import { openStudy, type Study } from '../../study/study.node.ts';
import type { Community } from './community.ts';
import type { Lexicon } from './text/lexicon.ts';
import { Dictionary } from './text/tokens.ts';
import { arrange } from './threads.ts';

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
  readonly #ends: number[] = [];
  #all = new Int32Array(0);
  #count = 0;

  add(title: string, text: string): void {
    const own = this.#dictionary.tokenise(title, text);
    const end = this.#count + own.length;
    if (end > this.#all.length) {
      const larger = new Int32Array(2 * end);
      larger.set(this.#all);
      this.#all = larger;
    }
    this.#all.set(own, this.#count);
    this.#ends.push(end);
    this.#count = end;
  }

  /** `forum` has the posts that were added, in that order. */
  community(forum: Forum, { lexicon, retrospective }: Reading): Community {
    const { words } = this.#dictionary;
    const tokens = { all: this.#all.subarray(0, this.#count), ends: Int32Array.from(this.#ends) };
    return { ...forum, ...arrange(forum, retrospective), words, tokens, lexicon };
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
