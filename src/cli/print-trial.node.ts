import { join } from 'node:path';
import type { Effect } from '../api/trial/index.node.ts';
import { quoteIfOdd } from '../core/text.ts';
import {
  assignmentRows,
  detailOf,
  headlineOf,
  METHOD_NAMES,
  robustnessOf,
  scenarioRows,
  termRows,
} from '../trial/effect/wording.ts';
import { aligned, paragraphs, SIMULATED } from './print.node.ts';

export function describeEffect(result: Effect, out: string | undefined): string {
  const { method, scale, corrected, df, sensitivity } = result;
  return paragraphs(
    `${result.simulated ? `${SIMULATED} ` : ''}${headlineOf(result)}\n${detailOf(result)}`,
    `${METHOD_NAMES[method]}${result.primary ? ', as the primary analysis' : ''}: each term is a ${scale}.\nErrors are ${corrected ? '' : 'not '}corrected for a small sample; t has ${df} degrees of freedom.`,
    aligned(termRows(result.effects).map((row) => row.map(quoteIfOdd))),
    aligned(assignmentRows(result)),
    robustnessOf(result),
    sensitivity !== null && aligned(scenarioRows(result, sensitivity)),
    out !== undefined && `Report: ${join(out, 'report.html')}`,
  );
}
