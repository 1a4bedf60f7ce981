import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { ROOT, read } from '../support/files.ts';

/** Paths from the root of the repository. */
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

export const TUTORIALS = PAGES.filter((page) => page.startsWith(join('docs', 'tutorials')));

/** A page's headings, paragraphs, tables and so on, in order. */
export function blocksOf(page) {
  return marked.lexer(read(ROOT, page)).filter(({ type }) => type !== 'space');
}

/** The tokens of one type, at any depth. */
export function within(tokens, type) {
  const found = [];
  marked.walkTokens(tokens, (token) => void (token.type === type && found.push(token)));
  return found;
}
