import { allOf, counted } from '../../core/text.ts';
import type { SensorMetrics } from './metrics.node.ts';
import { fitsOnce } from './options.ts';

type Settings = SensorMetrics['settings'];

export function splitPhrase({ protocol, split, folds = 0 }: Settings): string {
  if (protocol === 'paper') return `${folds} folds of windows at random`;
  if (split === 'time') return `${counted(folds, 'fold')} over time, on people seen in training`;
  return split === 'people'
    ? `${folds} folds by person, so always on new people`
    : 'leaving one person out at a time';
}

function shared({ sensors = [], quitWindow = 0 }: Settings): [string, string][] {
  return [
    [
      'Predictors',
      `${allOf(sensors)}, from the five minutes up to the prediction: 25 rows, each the first reading of its 12 seconds. Time is the local time of day.`,
    ],
    [
      'Events',
      `Any smoking before the quit date; any smoking and high cravings from it on. The ${counted(quitWindow, 'day')} before the quit date are left out.`,
    ],
    [
      'Missing data',
      'A window needs readings in 3 of its 5 minutes. For a network, a gap repeats the reading before it and an absent sensor is its training mean. Trees skip gaps and send absent sensors down their own branch.',
    ],
  ];
}

function honest(settings: Settings): [string, string][] {
  const { gap, horizon, negativesPerPositive, alertsPerDay, epochs } = settings;
  const tuning = fitsOnce(settings)
    ? `Each network is fitted once, for ${counted(epochs ?? 0, 'epoch')}, without about a fifth of the training people, who then set its calibration. Other models are cross-fitted on five inner folds.`
    : `Three inner folds of the training people set the number of ${epochs ? '' : 'epochs and '}trees, the blend and the calibration. Each model is then refitted on all training people.`;
  return [
    [
      'Label',
      `An event in the ${counted(horizon, 'minute')} that begin ${counted(gap, 'minute')} after the window ends. A window with any report in between is left out, as the hand may already be on the phone. Negatives come only from days with a report or an answer.`,
    ],
    [
      'Imbalance',
      `Training keeps every positive and up to ${negativesPerPositive} negatives for each (at least 3,000), and calibration undoes this. Test data keeps its natural prevalence.`,
    ],
    [
      'Augmentation',
      'Training sometimes hides a sensor. For a network it also tilts and mirrors the axes, and hides the time in half the windows.',
    ],
    ['Tuning', tuning],
    ['Threshold', `The lowest risk that gave held-out training people at most ${alertsPerDay} alerts a day.`],
  ];
}

function paper({ epochs = 10, folds }: Settings): [string, string][] {
  return [
    ['Label', 'An event in the window’s own five minutes, as in the paper. Every other window is negative.'],
    [
      'Assumed: columns',
      'The paper gives one column for each sensor, but not how three axes become one. We take their length, log(1 + lux) for light, and standardise each.',
    ],
    [
      'Assumed: noise removal',
      'In each phase we draw two negatives for each positive, drop those in a Tomek link with a positive, and keep as many as there are positives.',
    ],
    ['Assumed: split', `${folds} stratified folds of windows at random; for new smokers, folds by person.`],
    [
      'Assumed: without down-sampling',
      'The models trained on the balanced sample score every window that they did not train on.',
    ],
    [
      'Assumed: training',
      `Adam for ${counted(epochs, 'epoch')} with no calibration and a threshold of 0.5. Layer sizes other than the filters and the pool are ours.`,
    ],
  ];
}

/** The method in words, as rows of a table. */
export function methodRows(settings: Settings): [string, string][] {
  return [...shared(settings), ...(settings.protocol === 'paper' ? paper(settings) : honest(settings))];
}
