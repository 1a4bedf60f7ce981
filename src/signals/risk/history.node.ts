import { UnlitError } from '../../core/errors.ts';
import type { RunHooks } from '../../core/progress.ts';
import { byText, countedPeople } from '../../core/text.ts';
import { Clock } from '../../core/time.ts';
import type { ReadOptions } from '../../study/options.ts';
import { readMoments, type TimedRecord } from '../../study/records.node.ts';
import type { Participant } from '../../study/roster.ts';
import { openStudy, readReports, type Study } from '../../study/study.node.ts';
import type { SavedModel } from '../signal.node.ts';
import { streamScores } from './bases/index.node.ts';
import { AnswerReader, itemsAmong, outcomeIn } from './items.node.ts';
import { byArrival, type Cells, type Fact, type SurveyFact } from './memory.ts';
import { smokingToldBy } from './outcome.ts';
import { hourPoints, inOrder, POINTS, type PointKind, surveyPoints } from './points.ts';
import { byReceipt, type History } from './timeline.ts';

export interface HistoryOptions extends ReadOptions {
  /** By default the first of `POINTS` that the study has. */
  points?: PointKind;
  /** A risk model, whose base models then fill each person's `scores`. */
  model?: SavedModel;
  jobs?: number;
}

export interface Histories {
  study: Study;
  /** In the order of `study.roster.sorted()`, each with the instants to score at. */
  people: (History & { points: number[] })[];
  scoredAt: PointKind;
  /** The columns of the surveys table that hold answers. */
  items: string[];
}

/** At these no support could have been given, whatever the risk. */
const NO_POINT = new Set(['missed', 'asleep', 'not_in_phase']);
/** A copy of the decisions table that hides the assignments will do. */
const DECISION_POINTS = { required: ['participant', 'time'], optional: ['reason'] };

/** What the surveys and decisions tables hold of one person. */
interface Rows {
  surveys: SurveyFact[];
  decisions: number[];
  /** The offset from UTC that their earliest row was written with. */
  written?: { time: number; offset: number };
}

async function readRows(
  study: Study,
  reader: AnswerReader,
  namesEvents: boolean,
): Promise<Map<Participant, Rows>> {
  const all = new Map<Participant, Rows>();
  const rowsOf = ({ person, row, time }: TimedRecord): Rows => {
    const own: Rows = all.get(person) ?? { surveys: [], decisions: [] };
    all.set(person, own);
    if (!person.clock && !(own.written && own.written.time <= time))
      own.written = { time, offset: row.time('time').offset ?? 0 };
    return own;
  };
  await readReports(study, (record) => {
    const { row, time, received } = record;
    const { surveys } = rowsOf(record);
    const [trigger, survey] = ['trigger', 'survey'].map((name) =>
      row.has(name) ? row.text(name) : undefined,
    );
    // The server calls every unprompted survey a report, and says in `after_event` whether it followed one.
    const isUnprompted = trigger === 'report' && namesEvents && !row.has('after_event');
    surveys.push({
      kind: 'survey',
      time,
      received,
      prompt: row.optional('prompt') || undefined,
      trigger: isUnprompted ? undefined : trigger?.toLowerCase(),
      survey,
      answers: reader.cellsIn(row),
    });
  });
  if (study.files.tables.decisions)
    await readMoments(await study.table('decisions', DECISION_POINTS), study.roster, (record) => {
      if (!NO_POINT.has(record.row.text('reason').toLowerCase())) rowsOf(record).decisions.push(record.time);
    });
  return all;
}

function baselineOf({ baseline, places }: Participant): Cells {
  const numbers = ['cigarettes_per_day', 'minutes_to_first'].map((name) => [
    name,
    Number(baseline[name]?.replace(',', '.') || Number.NaN),
  ]);
  return { ...baseline, ...Object.fromEntries(numbers), ...places };
}

/** A repeated row counts once, from when it first arrived. Surveys of one instant go by content, not by the file's order. */
function withoutRepeatedRows(surveys: SurveyFact[]): SurveyFact[] {
  const contents = new Map<SurveyFact, string>();
  const contentOf = (fact: SurveyFact): string => {
    if (!contents.has(fact)) contents.set(fact, JSON.stringify([fact.survey, fact.answers]));
    return contents.get(fact) as string;
  };
  const compare = (a: SurveyFact, b: SurveyFact): number =>
    a.time - b.time || byText(contentOf(a), contentOf(b));
  return surveys
    .sort((a, b) => compare(a, b) || a.received - b.received)
    .filter((fact, i) => i === 0 || compare(surveys[i - 1], fact) !== 0);
}

function historyOf(person: Participant, rows: Rows | undefined, study: Study): History {
  const outcome = outcomeIn(study.settings);
  const surveys = withoutRepeatedRows(rows?.surveys ?? []);
  const facts: Fact[] = [
    ...person.events.map((event) => ({ kind: 'event' as const, ...event })),
    ...surveys.flatMap((fact) => [fact, ...smokingToldBy(fact, outcome)]),
  ];
  const clock = person.clock ?? new Clock(() => rows?.written?.offset ?? 0);
  return {
    id: person.id,
    subject: { clock, quitDay: person.quitDay, baseline: baselineOf(person) },
    facts: facts.sort(byArrival),
    scores: [],
  };
}

/** Reads all that a risk score could know of each person. `path` may also be a bare surveys table. */
export async function readHistories(
  path: string,
  { points, model, jobs, timezone, dates, tableUnits }: HistoryOptions,
  hooks: RunHooks,
): Promise<Histories> {
  const study = await openStudy(path, { timezone, dates, tableUnits, ...hooks, bare: 'surveys' });
  const surveys = study.files.tables.surveys ? await study.table('surveys') : undefined;
  const columns = [...(surveys?.columns.keys() ?? [])].filter((name) => !surveys?.bookkeeping.has(name));
  const items = itemsAmong(columns, study.settings);
  const reader = new AnswerReader(items);
  const rows = await readRows(study, reader, columns.includes('after_event'));
  for (const note of reader.notes()) hooks.onNote?.(note);
  const scores = model && (await streamScores(model, study, { jobs, timezone, dates }, hooks));
  const roster = study.roster.sorted();
  const histories = roster.map((person) => ({
    ...historyOf(person, rows.get(person), study),
    scores: scores?.get(person.id)?.sort(byReceipt) ?? [],
  }));
  const zoneless = roster.filter(({ clock }) => !clock).length;
  if (zoneless > 0)
    hooks.onNote?.(
      `No time zone is given for ${countedPeople(zoneless)}, so their time of day is the one first written for them (Z is UTC). If that is not their local time, pass --timezone.`,
    );
  const pointsOf: Record<PointKind, (history: History, index: number) => number[]> = {
    decisions: (_, index) => inOrder(rows.get(roster[index])?.decisions ?? []),
    surveys: ({ facts }) => surveyPoints(facts),
    hours: hourPoints,
  };
  for (const scoredAt of points ? [points] : POINTS) {
    const people = histories.map((own, index) => ({ ...own, points: pointsOf[scoredAt](own, index) }));
    if (people.some((own) => own.points.length > 0)) return { study, people, scoredAt, items };
  }
  throw new UnlitError(
    'not-enough-data',
    points ? `There are no ${points} to score at.` : 'There is no time to score at.',
    points ? 'Leave out --points.' : 'Add a surveys, decisions or events table with some rows.',
    { file: path },
  );
}
