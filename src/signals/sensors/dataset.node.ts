import { UnlitError } from '../../core/errors.ts';
import { concatRows, type Rows, sum } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { Random } from '../../core/random.ts';
import { allOf, counted, whole } from '../../core/text.ts';
import { MINUTE } from '../../core/time.ts';
import { positivesOf } from '../../evaluation/examples.ts';
import { openStudy, readReports, type Study } from '../../study/study.node.ts';
import { downsample } from './downsample.ts';
import { type Labelled, type Labelling, labelWindows, PHASES, type Phase } from './labels.ts';
import type { TrainSettings } from './options.ts';
import { type Recording, readRecording } from './recording.node.ts';
import { type Input, sensorsIn } from './series.ts';
import type { Windows } from './windows.ts';

/** As in the paper. */
const QUIT_WINDOW_DAYS = 5;

export interface Dataset extends Recording {
  study: Study;
  labelling: Labelling;
  labelled: Labelled;
  inputs: Input[];
  /** The labelled windows of the phases asked for. */
  natural: Rows;
  /** The ones to train and test on: the same, or the paper's balanced sample. */
  rows: Rows;
}

export function inPhase({ phase }: Labelled, rows: Rows, name: Phase): Rows {
  return rows.filter((row) => PHASES[phase[row]] === name);
}

export function requireWindows({ windows, dropped }: Recording, study: Study): void {
  if (windows.count > 0) return;
  throw new UnlitError(
    'not-enough-data',
    `No five-minute window has readings in at least 3 of its minutes (${whole(sum([...dropped.values()]))} have fewer).`,
    'Check that the times are right and that recording lasts for minutes at a time.',
    { file: study.files.tables.sensors ?? study.path },
  );
}

function chooseInputs(windows: Windows, study: Study, asked: Input[] | undefined): Input[] {
  const present: Input[] = [...sensorsIn(windows), 'time'];
  const absent = asked?.filter((input) => !present.includes(input)) ?? [];
  if (absent.length === 0) return present.filter((input) => asked?.includes(input) ?? true);
  const place = { file: study.files.tables.sensors ?? study.path };
  throw new UnlitError(
    'not-enough-data',
    `There are no readings of ${allOf(absent)}.`,
    `Give --sensors some of ${present.join(', ')}.`,
    place,
  );
}

function requireBothClasses(labelled: Labelled, rows: Rows, study: Study): void {
  const positives = positivesOf(labelled, rows).length;
  if (positives > 0 && positives < rows.length) return;
  const { quitWindow, reportInGap, silentDay } = labelled.excluded;
  const leftOut = `Left out: ${whole(quitWindow)} in the quit window, ${whole(silentDay)} on days with no report or answer, ${whole(reportInGap)} just before a report.`;
  const remedy =
    positives > 0
      ? 'Add sensor data from times without an event.'
      : `Check that events fall within the sensor recordings, and --quit-window and --phase. Cravings count only after a quit_date, at level 4 or 5.`;
  const problem = `There is only one class: of ${counted(rows.length, 'labelled window')}, ${positives > 0 ? 'all are' : 'none is'} positive. ${leftOut}`;
  throw new UnlitError('not-enough-data', problem, remedy, { file: study.files.tables.events ?? study.path });
}

/** Reads a study, and labels its windows by the protocol in `settings`. */
export async function loadDataset(path: string, settings: TrainSettings, hooks: RunHooks): Promise<Dataset> {
  const study = await openStudy(path, { ...settings, ...hooks });
  // The small tables go first, so that a slip in them shows before the long read.
  await study.table('events');
  await readReports(study);
  const recording = await readRecording(study, hooks);
  requireWindows(recording, study);
  const { windows, people } = recording;
  const inputs = chooseInputs(windows, study, settings.sensors);
  const paper = settings.protocol === 'paper';
  const labelling: Labelling = {
    rule: paper ? 'own-slot' : 'ahead',
    gapMs: settings.gap * MINUTE,
    horizonMs: settings.horizon * MINUTE,
    quitWindowDays: settings.quitWindow ?? study.settings.quit_window_days ?? QUIT_WINDOW_DAYS,
  };
  const labelled = labelWindows(windows, people, labelling);
  const natural = settings.phase ? inPhase(labelled, labelled.rows, settings.phase) : labelled.rows;
  const balanced = (phase: Phase): Rows =>
    downsample(
      windows,
      labelled.label,
      inPhase(labelled, natural, phase),
      inputs,
      new Random(settings.seed, 'downsample', phase),
    );
  requireBothClasses(labelled, natural, study);
  const rows = paper ? concatRows(PHASES.map(balanced)).sort() : natural;
  return { ...recording, study, labelling, labelled, inputs, natural, rows };
}
