import { LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, UnlitError } from '../core/errors.ts';
import { checkYamlLimits } from '../core/yaml-limits.ts';
import { STUDY_FORMAT } from '../study/format.ts';
import { type Protocol, protocolSchema } from './protocol.ts';

const KINDS: Record<string, string> = {
  string: 'text (in quotes, if it looks like a number)',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};
const UNITS: Record<string, string> = { string: ' characters', array: ' in the list' };

/** The commonest faults, for a reader who is no programmer. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type')
    return issue.input == null ? 'It is missing' : `Give ${KINDS[issue.expected] ?? 'keys with values'}`;
  if (issue.code === 'too_big') return `Give at most ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
  if (issue.code !== 'too_small') return undefined;
  if (issue.origin in UNITS && issue.minimum === 1) return 'It cannot be empty';
  return `Give ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${UNITS[issue.origin] ?? ''}`;
}

/** Checks the text of a `study.yaml`. An error names the line and the key. */
export function readProtocol(text: string, file: string): Protocol {
  checkYamlLimits(text, file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const fail = (
    problem: string,
    offset = 0,
    remedy = 'Correct it; `unlit protocol` prints an example.',
  ): never => {
    throw new UnlitError('bad-input', problem, remedy, { file, row: lineCounter.linePos(offset).line || 1 });
  };
  for (const { message, pos } of document.errors) fail(`${message}.`, pos[0]);
  let written: unknown;
  try {
    written = document.toJS();
  } catch (error) {
    // An alias with no anchor, or so many that they would fill the memory.
    fail(`${messageOf(error)}.`);
  }
  // An export's or a simulation's study.yaml can start the next study.
  const { exported: _, simulation: __, ...content } = Object(written);
  if (typeof content.format === 'number' && content.format > STUDY_FORMAT)
    fail(
      `The study has format ${content.format}, and this Unlit reads up to ${STUDY_FORMAT}.`,
      0,
      'Upgrade Unlit.',
    );
  const { data, error } = protocolSchema.safeParse(content, { error: inPlainWords });
  if (data) return data;
  const [issue] = error.issues;
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  // A key that is missing has no line, so its nearest parent's is given.
  const nodes = path.map(
    (_, depth) => document.getIn(path.slice(0, depth + 1), true) as { range?: number[] } | undefined,
  );
  return fail(
    `${path.join('.') || 'The file'}: ${issue.message}.`,
    nodes.findLast((node) => node?.range)?.range?.[0],
  );
}
