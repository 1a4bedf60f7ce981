import { decodeHTMLStrict } from 'entities';
import { Parser } from 'htmlparser2';

const BLOCKS = new Set('p div br hr li tr td th h1 h2 h3 h4 h5 h6 pre blockquote aside'.split(' '));
/** Discourse puts a quotation, and the preview of a link, in an `aside`. */
const QUOTES = new Set(['blockquote', 'aside']);
const UNSEEN = new Set(['script', 'style']);
const KNOWN_TAG =
  /<\/?(?:p|br|div|span|a|b|i|u|em|strong|img|ul|ol|li|h[1-6]|blockquote|aside|script|style)(?:\s+[\w-]+=[^<>]*|\s*\/?)>/i;
const FORUM_QUOTE = /\[quote[^[\]]*\](?:[^[]|\[(?!\/?quote))*\[\/quote\]/gi;

/** Stops nesting once a post is deeper than any real one, as each open tag makes the next one slower. */
class ShallowParser extends Parser {
  depth = 0;
  #isFlat = false;

  protected override isVoidElement(name: string): boolean {
    this.#isFlat ||= this.depth > 200;
    return this.#isFlat || super.isVoidElement(name);
  }
}

/** The text that a reader of `html` sees. Quoted lines start with `> `, as in Markdown. */
export function htmlToText(html: string): string {
  const lines = [''];
  let [quoted, unseen] = [0, 0];
  const write = (text: string): void => {
    for (const [index, part] of (unseen > 0 ? [] : text.split('\n')).entries()) {
      if (index > 0) lines.push('');
      const line = lines[lines.length - 1];
      if (line !== '' || part.trim() !== '')
        lines[lines.length - 1] = (line || (quoted > 0 ? '> ' : '')) + part;
    }
  };
  const cross = (name: string, step: number): void => {
    parser.depth += step;
    if (BLOCKS.has(name)) write('\n');
    if (QUOTES.has(name)) quoted += step;
    if (UNSEEN.has(name)) unseen += step;
  };
  const parser = new ShallowParser({
    onopentag(name, { alt, class: classes }) {
      cross(name, 1);
      if (name === 'img' && alt && classes?.includes('emoji')) write(alt);
    },
    onclosetag: (name) => cross(name, -1),
    ontext: write,
  });
  parser.end(html);
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}

/** A post as plain text, whether it was stored as that, as HTML, or as Markdown with entities. */
export function plainText(text: string): string {
  if (text.includes('<') && KNOWN_TAG.test(text)) return htmlToText(text);
  if (text.includes('[/quote]'))
    return text.replace(FORUM_QUOTE, (quoted) => `\n> ${quoted.replaceAll('\n', ' ')}\n`);
  // Reddit escapes the ampersand of an entity once more.
  return text.includes('&') ? decodeHTMLStrict(text.replace(/&amp;(?=#?\w+;)/g, '&')) : text;
}
