export interface JsonLimits {
  depth: number;
  /** Lists and objects, in all. */
  containers: number;
  /** Of one object. */
  keys: number;
}

export class PastLimit extends Error {}

const [QUOTE, BACKSLASH, COLON, OPEN, CLOSE] = [...'"\\:{}'].map((mark) => mark.charCodeAt(0));
/** The one bit in which a square bracket differs from a brace. */
const BRACE = 32;

function checkShape(text: string, { depth, containers, keys }: JsonLimits): void {
  const open: number[] = [];
  for (let at = 0, count = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      while (++at < text.length && text.charCodeAt(at) !== QUOTE) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === COLON) {
      if (open.length > 0 && ++open[open.length - 1] > keys)
        throw new PastLimit(`an object is past the limit of ${keys} keys`);
    } else if ((code | BRACE) === OPEN) {
      if (open.push(0) > depth) throw new PastLimit(`it is nested past the limit of ${depth} levels`);
      if (++count > containers)
        throw new PastLimit(`it is past the limit of ${containers} lists and objects`);
    } else if ((code | BRACE) === CLOSE) open.pop();
  }
}

/** A thread of replies is nested hundreds deep. */
const OF_A_FILE: JsonLimits = { depth: 2000, containers: Infinity, keys: Infinity };

/** Looks at the shape first, since a few megabytes of brackets would fill the memory. */
export function parseJson(text: string, limits = OF_A_FILE): unknown {
  if (text.length > limits.depth) checkShape(text, limits);
  return JSON.parse(text);
}
