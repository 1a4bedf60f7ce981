// Boosted trees on five-minute windows, which foretell the next few minutes as the sensors signal's do.
import { UnlitError } from '../../../core/errors.ts';
import { concatRows, type Rows } from '../../../core/numbers.ts';
import type { RunHooks } from '../../../core/progress.ts';
import { deriveSeed, Random } from '../../../core/random.ts';
import { MINUTE } from '../../../core/time.ts';
import { VERSION } from '../../../core/version.node.ts';
import { calibrated } from '../../../evaluation/calibration.ts';
import { positivesOf } from '../../../evaluation/examples.ts';
import { readReadings } from '../../../study/sensors/readings.node.ts';
import type { Study } from '../../../study/study.node.ts';
import { MODEL_FORMAT, parseCard } from '../../model-folder.node.ts';
import { scorer } from '../../sensors/card.ts';
import { requireWindows } from '../../sensors/dataset.node.ts';
import { type Labelled, labelWindows } from '../../sensors/labels.ts';
import { type Recording, readRecording } from '../../sensors/recording.node.ts';
import { sensorsIn } from '../../sensors/series.ts';
import { withWorkers } from '../../sensors/workers.node.ts';
import { Arrivals } from '../arrivals.ts';
import type { Base, Observation } from './base.node.ts';

const LABELLING = { rule: 'ahead', gapMs: MINUTE, horizonMs: 5 * MINUTE, quitWindowDays: 0 } as const;
/** The most windows of each class to train on, and tens of trees. Stacking takes up to 15 fits. */
const MOST = { positives: 1500, negatives: 6000, rounds: 10 };
const FEWEST_POSITIVES = 10;
const NO_ROWS: Rows = new Int32Array(0);

async function readAsArrived(
  study: Study,
  hooks: RunHooks,
): Promise<Recording & { observations: Observation[] }> {
  const table = await study.table('sensors');
  const arrivals = new Arrivals();
  if (table.columns.has('received'))
    await readReadings(table, study.roster, (batch) => arrivals.note(batch), {
      ...hooks,
      withArrivals: true,
    });
  const recording = await readRecording(study, hooks, (batch) => arrivals.sift(batch));
  const { people, windows } = recording;
  const observations = Array.from(windows.end, (time, row) => {
    const { id, index } = people[windows.person[row]];
    return { participant: id, time, received: arrivals.knownAt(index, time) };
  });
  return { ...recording, observations };
}

/** Some windows of each class, and the log-odds that undo the sampling. */
function sampleOf(labelled: Labelled, seed: number): { sample: Rows; intercept: number } {
  const random = new Random(seed, 'windows');
  const [negatives, positives] = [MOST.negatives, MOST.positives].map((most, label) => {
    const all = labelled.rows.filter((row) => labelled.label[row] === label);
    const share = Math.min(1, most / all.length);
    return { share, rows: all.filter(() => random.chance(share)) };
  });
  return {
    sample: concatRows([negatives.rows, positives.rows]).sort(),
    intercept: Math.log(negatives.share / positives.share),
  };
}

export const base: Base = {
  withTrainer: (study, { jobs, seed }, hooks, use) =>
    withWorkers({ ...hooks, jobs }, async (workers) => {
      const { observations, ...recording } = await readAsArrived(study, hooks);
      requireWindows(recording, study);
      const { windows, people } = recording;
      const labelled = labelWindows(windows, people, LABELLING);
      const { sample, intercept } = sampleOf(labelled, seed);
      const calibration = { weights: [1], intercept };
      // Time of day is a source of its own.
      const inputs = sensorsIn(windows);
      workers.open(windows, labelled.label);
      const fitWithout = (without: ReadonlySet<string>, target: Rows, keep: boolean) => {
        const train = sample.filter((row) => !without.has(observations[row].participant));
        const positives = positivesOf(labelled, train).length;
        if (Math.min(positives, train.length - positives) < FEWEST_POSITIVES) {
          const problem = `Training would have fewer than ${FEWEST_POSITIVES} windows just before an event, or fewer without one.`;
          throw new UnlitError('not-enough-data', problem, 'Add recordings.');
        }
        const request = { train, heldOut: NO_ROWS, target, rounds: MOST.rounds, keep };
        const own = deriveSeed(seed, 'trees', ...[...without].sort());
        return workers.fitter({ kind: 'trees', inputs })(
          { ...request, seed: own },
          train.length,
          () => undefined,
        );
      };
      return use({
        observations,
        score: async (without, wanted) =>
          calibrated(calibration, [(await fitWithout(without, wanted, false)).target]),
        async fitAll() {
          const { fitted } = await fitWithout(new Set(), NO_ROWS, true);
          const head = { format: MODEL_FORMAT, unlit: VERSION, signal: 'sensors', model: 'trees' };
          const scoring = { inputs, threshold: 0.5, calibration, members: [fitted] };
          return { card: { ...head, notices: [], heldOutAuc: null, ...scoring }, graphs: {} };
        },
      });
    }),

  scores: (saved, study, { jobs }, hooks) =>
    withWorkers({ ...hooks, jobs }, async (workers) => {
      const model = parseCard(scorer, saved.card, saved.file);
      const { observations, windows } = await readAsArrived(study, hooks);
      const risks = await workers.risks(model, undefined, windows);
      return observations.map((observation, row) => ({ ...observation, value: risks[row] }));
    }),
};
