import { join } from 'node:path';
import type {
  ModelCard,
  PhotoMetrics,
  PostMetrics,
  Recommendations,
  RiskMetrics,
  SensorMetrics,
  StudySummary,
  Timeline,
} from '../api/index.node.ts';
import { counted, countedPeople, fixed, percent, quoteIfOdd, whole } from '../core/text.ts';

const MOST_PEOPLE_LISTED = 50;
export const SIMULATED = 'Simulated data.';

/** Columns of text, the first aligned left and the rest right. */
export function aligned(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row: string[]): string =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('  ');
  return rows.map(line).join('\n');
}

export function paragraphs(...parts: (string | false)[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export function describeStudy(summary: StudySummary): string {
  const { events, participants, from, to, community } = summary;
  const span = from && to ? `, ${from.slice(0, 10)} to ${to.slice(0, 10)}` : '';
  const hasSensors = summary.tables.sensors !== undefined;
  const people = participants
    .slice(0, MOST_PEOPLE_LISTED)
    .map((person) => [
      quoteIfOdd(person.participant),
      person.quitDate ?? '-',
      ...[person.events, person.answers].map(whole),
      ...(hasSensors
        ? [whole(person.windows), percent(person.coverage), person.sensors.join(',') || '-']
        : []),
    ]);
  return paragraphs(
    `${summary.simulated ? `${SIMULATED} ` : ''}The study is valid: ${community && summary.people === 0 ? counted(community.posts, 'post') : countedPeople(summary.people)}${span}.`,
    aligned([
      ['file', 'rows'],
      ...Object.values(summary.tables).map(({ file, rows }) => [file, whole(rows)]),
    ]),
    summary.tables.events !== undefined &&
      `Events: ${whole(events.smoke)} smoke, ${whole(events.lapse)} lapse, ${whole(events.craving)} craving (${whole(events.highCraving)} high).`,
    hasSensors &&
      `Sensors: ${counted(summary.windows, 'five-minute window')}, covering ${percent(summary.coverage)} of the time; ${whole(summary.droppedWindows)} more lack most of their minutes.`,
    community !== undefined &&
      `Posts: ${counted(community.threads, 'thread')}, ${counted(community.authors, 'author')}, ${counted(community.withoutAuthor, 'post')} with no author. Labelled: ${Object.entries(
        community.labelled,
      )
        .map(([status, count]) => `${whole(count)} ${status}`)
        .join(', ')}.`,
    people.length > 0 &&
      aligned([
        [
          'participant',
          'quit date',
          'events',
          'answers',
          ...(hasSensors ? ['windows', 'coverage', 'sensors'] : []),
        ],
        ...people,
      ]),
    participants.length > people.length &&
      `${whole(participants.length - people.length)} more people are in --json.`,
  );
}

function modelsTable(metrics: SensorMetrics | RiskMetrics): string {
  const paper = metrics.protocol === 'paper';
  const rows = (figures: SensorMetrics['models'], suffix: string): string[][] =>
    Object.entries(figures).map(([name, own]) => [
      name + suffix,
      fixed(own.auc),
      own.aucInterval.map((value) => fixed(value)).join(' to '),
      ...[own.aucWithinPeople, own.averagePrecision, ...(paper ? [own.accuracy] : [])].map((value) =>
        fixed(value),
      ),
    ]);
  return aligned([
    ['model', 'AUC', '95% interval', 'within a person', 'average precision', ...(paper ? ['accuracy'] : [])],
    ...rows(metrics.models, ''),
    ...rows(metrics.baselines, ' (baseline)'),
  ]);
}

function outputsTable({ outputs, notices }: PhotoMetrics): string {
  const rows = Object.entries(outputs).map(([name, { newPeople, personalised }]) => [
    name,
    ...[newPeople, personalised].flatMap((own) =>
      [own?.auc, own?.baselines['no-image'].auc].map((value) => fixed(value ?? Number.NaN)),
    ),
  ]);
  return [
    aligned([['AUC', 'new people', 'without the photo', 'personalised', 'without the photo'], ...rows]),
    ...notices,
  ].join('\n\n');
}

function postsTable({ models, baselines }: PostMetrics): string {
  const rows = (figures: PostMetrics['models'], suffix: string): string[][] =>
    Object.entries(figures).map(([name, own]) => [
      name + suffix,
      fixed(own.auc),
      own.aucInterval.map((value) => fixed(value)).join(' to '),
      fixed(own.weightedF1),
    ]);
  return aligned([
    ['model', 'AUC', '95% interval', 'weighted F1'],
    ...rows(models, ''),
    ...rows(baselines, ' (baseline)'),
  ]);
}

export function describeEvaluation(
  metrics: SensorMetrics | PhotoMetrics | PostMetrics | RiskMetrics,
  out: string,
): string {
  return paragraphs(
    `${metrics.simulated ? `${SIMULATED} ` : ''}${metrics.verdict.headline}`,
    metrics.signal === 'photos'
      ? outputsTable(metrics)
      : metrics.signal === 'posts'
        ? postsTable(metrics)
        : modelsTable(metrics),
    `Report: ${join(out, 'report.html')}`,
  );
}

export function describeModel(card: ModelCard, out: string): string {
  const scored =
    card.heldOutAuc === null
      ? ''
      : ` AUC on people held out while tuning: ${fixed(card.heldOutAuc)}; \`unlit evaluate\` gives an unbiased figure.`;
  return paragraphs([`Trained ${card.model}.${scored}`, ...card.notices].join('\n'), `Model: ${out}`);
}

/** One row for each attempt, and one for an author who has made none. */
export function attemptRows(timelines: Timeline[]): { columns: string[]; rows: object[] } {
  const rows = timelines.flatMap(({ author, stage, attempts }): object[] =>
    attempts.length === 0
      ? [{ author, stage }]
      : attempts.map((own, index) => ({
          ...own,
          author,
          stage,
          attempt: index + 1,
          stated: Number(own.stated),
          last_seen: own.lastSeen,
          ended_by: own.endedBy,
        })),
  );
  return {
    columns: ['author', 'stage', 'attempt', 'started', 'stated', 'last_seen', 'days', 'ending', 'ended_by'],
    rows,
  };
}

export function describeRecommendations({ author, stage, posts }: Recommendations): string {
  return paragraphs(
    `For ${quoteIfOdd(author)}, whose stage is ${stage}${posts.length > 0 ? ':' : ', no post is suitable.'}`,
    ...posts.map(
      ({ id, reason, excerpt }, index) =>
        `${index + 1}. ${quoteIfOdd(id)}: ${reason}\n   ${quoteIfOdd(excerpt)}`,
    ),
  );
}
