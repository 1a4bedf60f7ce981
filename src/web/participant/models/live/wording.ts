import type { PhotoLabel } from '../../../../core/records.ts';
import type { Fault } from './watch.ts';

/** The question asks for the fact, so that an answer holds even if the estimate moves as it is given. */
export const OUTPUTS: Record<PhotoLabel, { title: string; question: string }> = {
  smoking: { title: 'Smoking', question: 'Do you, or did you, smoke here?' },
  craving: { title: 'Cravings', question: 'Do you get strong cravings here?' },
  permitted: { title: 'Allowed here', question: 'Is smoking allowed here?' },
  outside: { title: 'Outside', question: 'Is this outside?' },
};

export const FAULTS: Record<Fault, string> = {
  refused:
    'The camera is not allowed for this app. If you would like to use it, allow it in your browser’s or phone’s settings and try again.',
  'no-camera': 'No camera could be started. Another app may be using it.',
  'camera-lost': 'The camera stopped. Another app may have taken it.',
  'no-model':
    'The model could not be loaded. It needs a connection the first time, and after that it works offline.',
};

export function likelihoodOf(percent: number): string {
  return percent < 35 ? 'Less likely' : percent > 65 ? 'More likely' : 'Could be';
}
