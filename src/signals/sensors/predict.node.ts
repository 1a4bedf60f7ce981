import { UnlitError } from '../../core/errors.ts';
import { range, sum } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import { Progress, type RunHooks } from '../../core/progress.ts';
import { allOf, counted } from '../../core/text.ts';
import { isoTime } from '../../core/time.ts';
import { openStudy } from '../../study/study.node.ts';
import { graphOf, parseCard } from '../model-folder.node.ts';
import { runOptions } from '../options.ts';
import type { SavedModel, Scores } from '../signal.node.ts';
import { riskOf, type Scorer, scorer } from './card.ts';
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

const WINDOWS_PER_TASK = 8192;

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
    : new Uint8Array(0);
  return withWorkers({ ...hooks, ...settings }, async (workers) => {
    const study = await openStudy(path, { ...settings, ...hooks, bare: 'sensors' });
    const recording = await readRecording(study, hooks);
    const { windows, people } = recording;
    if (study.settings.simulated) hooks.onNote?.('This study is simulated.');
    requireWindows(recording, study);
    checkCoverage(model, recording, study.files.tables.sensors ?? path, hooks);
    workers.open(windows);

    const all = range(windows.count);
    const progress = new Progress(hooks.onProgress);
    const parts = Array.from({ length: Math.ceil(all.length / WINDOWS_PER_TASK) }, async (_, part) => {
      const rows = all.slice(part * WINDOWS_PER_TASK, (part + 1) * WINDOWS_PER_TASK);
      const done = progress.reserve(rows.length);
      const risks = await riskOf(model, onnx, rows, (member) => workers.score(member, rows));
      done(1);
      return Array.from(rows, (row, i) => ({
        participant: people[windows.person[row]].id,
        time: isoTime(windows.end[row]),
        risk: risks[i],
      }));
    });
    return { columns: ['participant', 'time', 'risk'], rows: (await Promise.all(parts)).flat() };
  });
}
