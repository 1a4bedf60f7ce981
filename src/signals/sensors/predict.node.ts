import { UnlitError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf, counted } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import { openStudy } from '../../study/study.node.ts';
import { graphOf, parseCard } from '../model-folder.node.ts';
import { runOptions } from '../options.ts';
import type { SavedModel, Scores } from '../signal.node.ts';
import { type Scorer, scorer } from './card.ts';
import { requireWindows } from './dataset.node.ts';
import { type Recording, readRecording } from './recording.node.ts';
import { sensorsAmong, sensorsIn } from './series.ts';
import { withWorkers } from './workers.node.ts';

export interface SensorScore {
  participant: string;
  /** The window's end, in ISO 8601. */
  time: string;
  risk: number;
}

function checkCoverage(
  { inputs }: Scorer,
  { windows, dropped }: Recording,
  file: string,
  hooks: RunHooks,
): void {
  const [wanted, present] = [sensorsAmong(inputs), sensorsIn(windows)];
  const absent = wanted.filter((sensor) => !present.includes(sensor));
  if (absent.length === wanted.length) {
    const problem = `The model reads ${allOf(wanted)}, and this table has only ${allOf(present)}.`;
    throw new UnlitError('bad-input', problem, 'Use a model trained on these sensors.', { file });
  }
  if (absent.length > 0)
    hooks.onNote?.(`The model also reads ${allOf(absent)}, which this table lacks, so its risks may be off.`);
  const unscored = sum([...dropped.values()]);
  if (unscored > 0)
    hooks.onNote?.(`Not scored, as most minutes are missing: ${counted(unscored, 'window')}.`);
}

export function predict(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<Scores<SensorScore>> {
  const settings = parseOptions(runOptions, options);
  const model = parseCard(scorer, saved.card, saved.file);
  const onnx = model.members.some(({ kind }) => kind === 'network')
    ? graphOf(saved, 'model.onnx')
    : undefined;
  return withWorkers({ ...hooks, ...settings }, async (workers) => {
    const study = await openStudy(path, { ...settings, ...hooks, bare: 'sensors' });
    const recording = await readRecording(study, hooks);
    const { windows, people } = recording;
    if (study.settings.simulated) hooks.onNote?.('This study is simulated.');
    requireWindows(recording, study);
    checkCoverage(model, recording, study.files.tables.sensors ?? path, hooks);
    const rows = Array.from(await workers.risks(model, onnx, windows, hooks), (risk, row) => ({
      participant: people[windows.person[row]].id,
      time: isoTime(windows.end[row]),
      risk,
    }));
    return { columns: ['participant', 'time', 'risk'], rows };
  });
}
