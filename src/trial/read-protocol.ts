import { LineCounter, parseDocument } from 'yaml';
import { messageOf, UnlitError } from '../core/errors.ts';
import { STUDY_FORMAT } from '../study/format.ts';
import { type Protocol, protocolSchema } from './protocol.ts';

/** Checks the text of a `study.yaml`. An error names the line and the key. */
export function readProtocol(text: string, file: string): Protocol {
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
  if (content.format > STUDY_FORMAT)
    fail(
      `The study has format ${content.format}, and this Unlit reads up to ${STUDY_FORMAT}.`,
      0,
      'Upgrade Unlit.',
    );
  const { data, error } = protocolSchema.safeParse(content);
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
