import { quote } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import { parseCard } from '../model-folder.node.ts';
import type { SavedModel, Scores } from '../signal.node.ts';
import { scorer } from './card.ts';
import { withoutRepeats } from './dataset.node.ts';
import { readHistories } from './history.node.ts';
import { predictOptions } from './options.ts';
import { POINT_PHRASES } from './points.ts';
import { reasonsFor } from './reasons.ts';
import { assess } from './score.ts';
import { momentOf } from './terms.ts';
import { walk } from './timeline.ts';

export interface RiskScore {
  participant: string;
  /** In ISO 8601. */
  time: string;
  risk: number;
  /** With `explain`: sentences for the participant, the strongest first. */
  reasons?: string;
}

export async function predict(
  saved: SavedModel,
  path: string,
  options: object,
  given: RunHooks,
): Promise<Scores<RiskScore>> {
  const { explain, ...settings } = parseOptions(predictOptions, options);
  const model = parseCard(scorer, saved.card, saved.file);
  const hooks = withoutRepeats(given);
  const { study, people, scoredAt, items } = await readHistories(path, { ...settings, model: saved }, hooks);
  if (study.settings.simulated) hooks.onNote?.('This study is simulated.');
  hooks.onNote?.(`Scored at ${POINT_PHRASES[scoredAt]}.`);
  const absent = new Set(
    model.terms.flatMap((term) => ('item' in term && !items.includes(term.item) ? term.item : [])),
  );
  if (absent.size > 0)
    hooks.onNote?.(`Not asked here, and so taken as average: ${allOf([...absent].map(quote))}.`);
  const rows = people.flatMap((history) =>
    Array.from(walk(history, history.points), ({ time, memory, latest }): RiskScore => {
      const { risk, distances } = assess(model, momentOf(memory, history.subject, time, latest));
      const row = { participant: history.id, time: isoTime(time), risk };
      if (!explain) return row;
      const reasons = reasonsFor(model.terms, distances);
      return { ...row, reasons: reasons.map(({ text }) => text).join(' ') };
    }),
  );
  return { columns: ['participant', 'time', 'risk', ...(explain ? (['reasons'] as const) : [])], rows };
}
