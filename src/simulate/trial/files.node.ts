import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { csvCell } from '../../core/csv.ts';
import type { Files } from '../../core/output.node.ts';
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

/** Returns a function from one person's rows to their CSV, which begins with the header the first time. */
function tableWriter(): (id: string, rows: Row[]) => string {
  let columns: string[] | undefined;
  return (id, rows) => {
    if (rows.length === 0) return '';
    const header = columns ? '' : `participant,${Object.keys(rows[0])}\n`;
    columns ??= Object.keys(rows[0]);
    const names = columns;
    return header + rows.map((row) => `${id},${names.map((name) => cell(row[name]))}\n`).join('');
  };
}

/** The files of a simulated trial, to be read in order. Each life is lived once, and the other tables wait in `scratch`. */
export function simulatedTrial(
  simulation: Simulation,
  scratch: string,
  onProgress?: (share: number) => void,
): Files {
  const protocol = simulatedProtocol(simulation);
  const items = Object.values(protocol.surveys).flatMap((survey) => survey.items);
  const armOf = (index: number): ReturnType<typeof armAt> | null =>
    simulation.controlArm ? armAt(simulation.seed, index) : null;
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
    timezone: settings.timezone,
    quit_date: settings.quitDate,
    wakes: settings.wakes,
    sleeps: settings.sleeps,
    ...(simulation.controlArm && { arm: armOf(index) }),
    hsi: heavinessOfSmoking(baseline),
    ...answerColumns(protocol.baseline, baseline),
  });
  function* decisions(): Generator<string> {
    const [people, events, surveys, points] = Array.from({ length: 4 }, tableWriter);
    for (let index = 0; index < simulation.people; index++) {
      const quitter = new Quitter(index, simulation, protocol);
      const { id } = quitter.person;
      appendFileSync(join(scratch, 'participants'), people(id, [personRow(quitter, index)]));
      const course = courseOf(quitter, protocol, armOf(index), simulation.seed);
      appendFileSync(join(scratch, 'events'), events(id, eventRows(course)));
      appendFileSync(join(scratch, 'surveys'), surveys(id, surveyRows(course)));
      yield points(id, decisionRows(course));
      onProgress?.((index + 1) / simulation.people);
    }
  }
  async function* waiting(name: string): AsyncGenerator<Uint8Array> {
    yield* createReadStream(join(scratch, name));
  }
  return {
    'study.yaml': [stringify({ ...protocol, simulation })],
    'decisions.csv': decisions(),
    'participants.csv': waiting('participants'),
    'events.csv': waiting('events'),
    'surveys.csv': waiting('surveys'),
  };
}
