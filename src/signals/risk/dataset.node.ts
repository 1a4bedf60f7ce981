import { quote, UnlitError } from '../../core/errors.ts';
import { type Rows, range, take } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf, counted, whole } from '../../core/text.ts';
import { MINUTE } from '../../core/time.ts';
import { positivesOf } from '../../evaluation/examples.ts';
import { STREAMS, type Stream } from './cues.ts';
import { labelPoints, type RiskExamples } from './examples.ts';
import type { View } from './fusion.ts';
import { type Histories, readHistories } from './history.node.ts';
import { SOURCES, type Source, type TrainSettings } from './options.ts';
import { POINT_PHRASES } from './points.ts';
import type { Stacked } from './stacking.node.ts';
import { type AnswerCounts, answerTerms, countAnswers } from './vocabulary.ts';

export interface Dataset extends Histories {
  examples: RiskExamples;
  rows: Rows;
  counts: AnswerCounts[];
  /** Those that were asked for and that the study has. */
  sources: Source[];
  streams: Stream[];
}

/** Training on fewer would give little but noise. */
const FEWEST_OF_A_CLASS = 5;

function requireBothClasses({ examples, rows, study, scoredAt }: Dataset): void {
  const positives = positivesOf(examples, rows).length;
  if (Math.min(positives, rows.length - positives) >= FEWEST_OF_A_CLASS) return;
  throw new UnlitError(
    'not-enough-data',
    `Too little to learn from: at ${POINT_PHRASES[scoredAt]}, smoking follows ${whole(positives)} of ${counted(rows.length, 'point')}, and training needs ${FEWEST_OF_A_CLASS} with it and ${FEWEST_OF_A_CLASS} without.`,
    'Add data, or try another --horizon or --points.',
    { file: study.files.tables.events ?? study.path },
  );
}

function chooseItems({ items, study }: Histories, asked: string[] | undefined): string[] {
  const unknown = asked?.filter((item) => !items.includes(item)) ?? [];
  if (unknown.length === 0) return asked ? [...new Set(asked)] : items;
  throw new UnlitError(
    'usage',
    `The surveys have no item ${allOf(unknown.map(quote))}.`,
    items.length > 0
      ? `Give --items some of ${items.slice(0, 30).map(quote).join(', ')}.`
      : 'Leave out --items.',
    { file: study.files.tables.surveys ?? study.path },
  );
}

export async function loadDataset(path: string, settings: TrainSettings, hooks: RunHooks): Promise<Dataset> {
  const { timezone, dates, tableUnits, points, sources: asked } = settings;
  const histories = await readHistories(path, { timezone, dates, tableUnits, points }, hooks);
  const { study, people } = histories;
  const counts = people.map(countAnswers);
  const offered = chooseItems(histories, settings.items);
  const items = offered.filter((item) => answerTerms([item], counts).length > 0);
  const unused = offered.filter((item) => !items.includes(item) && counts.some((own) => own.has(item)));
  if (unused.length > 0)
    hooks.onNote?.(
      `Not read, as free text or as too seldom or too uniformly answered: ${allOf(unused.map(quote))}.`,
    );
  const has = (source: Source): boolean =>
    source === 'surveys'
      ? items.length > 0
      : source === 'time' || source === 'history' || study.files.tables[source] !== undefined;
  const sources = SOURCES.filter((source) => (asked?.includes(source) ?? true) && has(source));
  for (const source of asked?.filter((own) => !sources.includes(own)) ?? [])
    hooks.onNote?.(`The source ${source} is left out: the study has none to learn from.`);
  const answered = study.roster.sorted().map(({ answers }) => answers);
  const examples = labelPoints(people, answered, settings.horizon * MINUTE);
  const streams = STREAMS.filter((stream) => sources.includes(stream));
  const dataset = {
    ...histories,
    items,
    counts,
    sources,
    streams,
    examples,
    rows: range(examples.label.length),
  };
  requireBothClasses(dataset);
  return dataset;
}

/** The sources that remain once the streams have been fitted. */
export function sourcesLeft({ sources, study }: Dataset, leftOut: Partial<Record<Source, string>>): Source[] {
  const left = sources.filter((source) => !leftOut[source]);
  if (left.length > 0) return left;
  throw new UnlitError('not-enough-data', 'None of the sources can be used.', 'Give --sources others.', {
    file: study.path,
  });
}

export function idsIn({ examples, people }: Dataset, rows: Rows): string[] {
  return [...new Set(take(examples.person, rows))].map((person) => people[person].id);
}

/** The data with the stream scores of one plan. */
export function viewOf(
  { examples, items, counts }: Dataset,
  stacked: readonly Stacked[],
  plan: number,
): View {
  const latest = Object.fromEntries(stacked.map((stream) => [stream.name, stream.latest[plan]]));
  return { examples, items, counts, moments: { ...examples.moments, latest } };
}

/** Hooks that give each note once, as every stream opens the study anew. */
export function withoutRepeats(hooks: RunHooks): RunHooks {
  const given = new Set<string>();
  return {
    ...hooks,
    onNote(note) {
      if (!given.has(note)) hooks.onNote?.(note);
      given.add(note);
    },
  };
}
