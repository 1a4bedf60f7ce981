import { stringify } from 'yaml';
import { csvCell, inPieces } from '../../core/csv.ts';
import { isoTime } from '../../core/time.ts';
import { answerColumns, heavinessOfSmoking } from '../../trial/answers.ts';
import { armAt } from '../../trial/support/arms.ts';
import type { Simulation } from '../options.ts';
import { type Course, courseOf } from './course.ts';
import { simulatedProtocol } from './protocol.ts';
import { Quitter } from './quitter.ts';

type Row = Record<string, string | number | boolean | null | undefined>;

function cell(value: Row[string]): string | number {
  return typeof value === 'string'
    ? csvCell(value)
    : typeof value === 'boolean'
      ? Number(value)
      : (value ?? '');
}

function decisionRows({ decisions }: Course): Row[] {
  return decisions.map(({ time, model, daysSinceQuit, recentLapse, ...plain }) => ({
    time: isoTime(time),
    ...plain,
    days_since_quit: daysSinceQuit,
    recent_lapse: recentLapse,
    model_version: model,
  }));
}

function eventRows({ records }: Course): Row[] {
  return records.flatMap((own) =>
    own.kind === 'event' ? { time: isoTime(own.time), event: own.event, level: own.level } : [],
  );
}

/** The files of a simulated trial, each made as it is read. */
export function simulatedTrial(
  simulation: Simulation,
  onProgress?: (share: number) => void,
): Record<string, Iterable<string>> {
  const protocol = simulatedProtocol(simulation);
  const items = Object.values(protocol.surveys).flatMap((survey) => survey.items);
  const armOf = (index: number): ReturnType<typeof armAt> | null =>
    simulation.controlArm ? armAt(simulation.seed, index) : null;
  // Living each life again for each table keeps memory flat.
  const lived = (quitter: Quitter, index: number): Course =>
    courseOf(quitter, protocol, armOf(index), simulation.seed);
  function* table(
    rowsOf: (quitter: Quitter, index: number) => Row[],
    report?: typeof onProgress,
  ): Generator<string> {
    let columns: string[] | undefined;
    for (let index = 0; index < simulation.people; index++) {
      const quitter = new Quitter(index, simulation, protocol);
      for (const row of rowsOf(quitter, index)) {
        if (!columns) yield `participant,${Object.keys(row)}`;
        columns ??= Object.keys(row);
        yield `${quitter.person.id},${columns.map((column) => cell(row[column]))}`;
      }
      report?.((index + 1) / simulation.people);
    }
  }
  const surveyRows = ({ records }: Course): Row[] =>
    records.flatMap((own) =>
      own.kind === 'answers'
        ? {
            time: isoTime(own.time),
            survey: own.survey,
            trigger: own.trigger,
            prompt: own.prompt,
            ...answerColumns(items, own.answers),
          }
        : [],
    );
  const personRow = ({ settings, baseline }: Quitter, index: number): Row => ({
    ...{
      timezone: settings.timezone,
      quit_date: settings.quitDate,
      wakes: settings.wakes,
      sleeps: settings.sleeps,
    },
    ...(simulation.controlArm && { arm: armOf(index) }),
    hsi: heavinessOfSmoking(baseline),
    ...answerColumns(protocol.baseline, baseline),
  });
  return {
    'study.yaml': [stringify({ ...protocol, simulation })],
    'participants.csv': inPieces(table((quitter, index) => [personRow(quitter, index)])),
    'events.csv': inPieces(table((quitter, index) => eventRows(lived(quitter, index)))),
    'surveys.csv': inPieces(table((quitter, index) => surveyRows(lived(quitter, index)))),
    'decisions.csv': inPieces(table((quitter, index) => decisionRows(lived(quitter, index)), onProgress)),
  };
}
