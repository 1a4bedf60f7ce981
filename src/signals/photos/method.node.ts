import { anyOf, counted } from '../../core/text.ts';
import { FINE_TUNING_EPOCHS, GRID, HEAD_EPOCHS } from './fit.node.ts';
import type { PhotoMetrics } from './metrics.node.ts';
import { COMPONENTS } from './nested.ts';

/** The method in words, as rows of a table. */
export function methodRows({ settings, backbone }: PhotoMetrics): [string, string][] {
  const { fineTune, epochs, personalDays, folds, protocol } = settings;
  const paper = protocol === 'paper';
  const assumed = (step: string): string => (paper ? `Assumed: ${step.toLowerCase()}` : step);
  const choices = (key: keyof (typeof GRID)[number]): string =>
    anyOf([...new Set(GRID.map((own) => String(own[key])))]);
  const fineTuning = fineTune
    ? `Then ${fineTune === 'all' ? 'all blocks' : `the last ${counted(fineTune, 'block')}`} and the head train for ${counted(epochs ?? FINE_TUNING_EPOCHS, 'epoch')} at ${settings.learningRate}, without one inner fold, with batch norm frozen. The ablations and the model without the photo keep the frozen backbone.`
    : `None: the backbone is frozen${paper ? '. The paper fine-tuned it, as --fine-tune all does' : ''}.`;
  return [
    [
      assumed('Image'),
      `Squashed to 224 pixels, through ${backbone.architecture ?? 'a backbone'} (${backbone.hash.slice(0, 12)}). The head reads the first ${COMPONENTS} principal components of the training photos’ features.`,
    ],
    [
      'Context',
      'Age, sex, usual smoking places, time since the last logged cigarette, part of the day and weekend, where the study has them. An unknown value is the training mean. A cigarette in the 10 minutes before the photo does not count. Location is never a predictor.',
    ],
    ['Labels', 'An empty label is left out of the loss and of the figures.'],
    [
      assumed('Tuning'),
      `Inner folds choose the width (${choices('width')}), dropout (${choices('dropout')}), learning rate (${choices('learningRate')}) and epochs (${epochs && !fineTune ? epochs : anyOf(HEAD_EPOCHS.map(String))}) by log loss. The other models reuse that choice.`,
    ],
    ['Fine-tuning', fineTuning],
    [
      'New people',
      `${folds} outer folds by person, each with up to 5 inner folds by person. ${paper ? 'Risks are not calibrated.' : 'The inner folds also calibrate each output.'}`,
    ],
    [
      'Personalised',
      `Trained on each person’s first ${counted(personalDays, 'day')}, and tested on their later photos. ${paper ? 'The model has an indicator for each person, and a random fifth is the validation set.' : 'Each person’s earlier photos then fit a small correction of their own.'}`,
    ],
  ];
}
