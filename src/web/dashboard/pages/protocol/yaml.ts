import { isSeq, parseDocument } from 'yaml';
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

/** The text with one value changed, and its comments kept. */
export function withValue(text: string, path: Path, value: unknown): string {
  const document = parseDocument(text);
  const node = document.createNode(value);
  if (isSeq(node)) node.flow = true;
  document.setIn(path, isSeq(node) ? node : value);
  return document.toString({ lineWidth: 110 });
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
