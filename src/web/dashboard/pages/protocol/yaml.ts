import { isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import { UnlitError } from '../../../../core/errors.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { readProtocol } from '../../../../trial/read-protocol.ts';

export type Path = (string | number)[];

export interface Fault {
  line: number;
  /** It starts with the key at fault, if one is. */
  problem: string;
}

export type Checked = { protocol: Protocol; fault?: never } | { protocol?: never; fault: Fault };

export function check(text: string): Checked {
  try {
    return { protocol: readProtocol(text, 'study.yaml') };
  } catch (error) {
    if (!(error instanceof UnlitError)) throw error;
    return { fault: { line: error.place?.row ?? 1, problem: error.problem } };
  }
}

function styleFor(text: string): Scalar.Type {
  if (/^[a-z][\w-]*$/.test(text)) return 'PLAIN';
  return /^(\p{L}.*\S\n+)+(\p{L}.*\S)?$/u.test(text) ? 'BLOCK_FOLDED' : 'QUOTE_DOUBLE';
}

/** The text with one value changed, and its comments kept. */
export function withValue(text: string, path: Path, value: unknown): string {
  const document = parseDocument(text);
  document.setIn(path, Array.isArray(value) ? document.createNode(value, { flow: true }) : value);
  const node = document.getIn(path, true);
  // Left in the style of the value before it, some text is written so that it cannot be read back.
  for (const own of isSeq(node) ? node.items : [node])
    if (isScalar(own)) own.type = typeof own.value === 'string' ? styleFor(own.value) : 'PLAIN';
  // Wide enough that a question written on one line stays there.
  return document.toString({ lineWidth: 180, doubleQuotedAsJSON: true });
}

export function valueIn(content: unknown, path: Path): unknown {
  return path.reduce<unknown>((part, key) => Object(part)[key], content);
}

/** What the text says, right or wrong, or undefined if it is not YAML. */
export function contentOf(text: string): object | undefined {
  const document = parseDocument(text);
  try {
    return document.errors.length > 0 ? undefined : Object(document.toJS());
  } catch {
    return undefined;
  }
}
