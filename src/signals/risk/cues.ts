/** What can raise a risk. Messages of support are matched to these. */
export const CUES = [
  'urge',
  'stress',
  'alcohol',
  'smoker',
  'cigarettes',
  'motivation',
  'usual_time',
  'recent_lapse',
  'recent_craving',
  'early_days',
  'place',
  'movement',
  'posts',
  'other',
] as const;
export type Cue = (typeof CUES)[number];

export interface Reason {
  cue: Cue;
  /** A sentence for the participant. */
  text: string;
}

export interface Score {
  /** The probability of smoking within the horizon. */
  risk: number;
  /** False for the rule that serves before any training. */
  fitted: boolean;
  /** Strongest first. */
  reasons: Reason[];
}

/** The signals whose scores the risk is stacked on. */
export const STREAMS = ['sensors', 'photos', 'posts'] as const;
export type Stream = (typeof STREAMS)[number];

/** The newest known score of each. */
export type Latest = Partial<Record<Stream, { time: number; value: number }>>;
