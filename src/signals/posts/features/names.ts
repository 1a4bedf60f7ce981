import type { Community } from '../community.ts';
import { eachPost } from '../post-tokens.ts';
import { STOP_WORDS } from '../text/stop-words.ts';
import { bare, Dictionary, isWord } from '../text/tokens.ts';
import { perCommunity } from './set.ts';

/** Names of several parts, as a tree of their tokens. */
interface Branch {
  next: Map<string, Branch>;
  /** The name that ends here, if one does. */
  parts?: string[];
}

function treeOf(names: readonly string[][]): Branch {
  const root: Branch = { next: new Map() };
  for (const parts of names) {
    let branch = root;
    for (const part of parts) {
      if (!branch.next.has(part)) branch.next.set(part, { next: new Map() });
      branch = branch.next.get(part) as Branch;
    }
    branch.parts = parts;
  }
  return root;
}

/** Those of `names` that some post has in full. */
function writtenOut(names: readonly string[][], { words, tokens }: Community): string[][] {
  const root = treeOf(names);
  const firsts = words.map((word) => root.next.get(word));
  const written = new Set<string[]>();
  for (const post of eachPost(tokens)) {
    for (let at = 0; at < post.length; at++) {
      for (let branch = firsts[post[at]], next = at + 1; branch; next++) {
        if (branch.parts) written.add(branch.parts);
        branch = branch.next.get(words[post[next]]?.replace(/'s$/, ''));
      }
    }
  }
  return [...written];
}

/**
 * The words by which members call each other: a name of one word, each word of a name with spaces, and the
 * parts of one like "quokka-lady" if anyone wrote it out. An everyday word gives nobody away.
 */
export const namesOf = perCommunity((community) => {
  const own = new Dictionary();
  const [plain, compound]: string[][][] = [[], []];
  for (const author of community.authors) {
    const parts = own
      .tokenise('', author)
      .slice(1)
      .map((token) => own.words[token]);
    (parts.length === 1 || /\s/.test(author) ? plain : compound).push(parts);
  }
  const everyday = new Set([...STOP_WORDS, ...Object.values(community.lexicon).flat()]);
  const telling = [...plain, ...writtenOut(compound, community)]
    .flat()
    .map(bare)
    .filter((name) => isWord(name) && !everyday.has(name));
  return new Set(telling.flatMap((name) => [name, `${name}s`]));
});
