import { z } from 'zod';
import type { Random } from '../../core/random.ts';
import { DAY } from '../../core/time.ts';
import { CUES, type Cue } from '../../signals/risk/cues.ts';
import { type Answers, slug } from '../items.ts';

export const STAGES = ['preparing', 'first_days', 'staying_quit', 'after_lapse'] as const;
export type Stage = (typeof STAGES)[number];

export const message = z.strictObject({
  id: slug,
  /** The technique. */
  option: slug,
  /** `{name}` stands for the person's own answer to that baseline question. */
  text: z.string().trim().min(1).max(600),
  /** With none it suits any. */
  cues: z.array(z.enum(CUES)).default([]),
  stages: z.array(z.enum(STAGES)).default([]),
  exercise: z.literal('breathing').optional(),
});
export type Message = z.output<typeof message>;

const PLACEHOLDER = /\{([a-z][a-z0-9_]*)\}/g;
const FIRST_DAYS = 7;

/** `sinceSmoking` is in milliseconds, and counts only smoking since the quit date. */
export function stageOf(daysSinceQuit: number | undefined, sinceSmoking: number): Stage {
  if (daysSinceQuit === undefined || daysSinceQuit < 0) return 'preparing';
  if (sinceSmoking < DAY) return 'after_lapse';
  return daysSinceQuit < FIRST_DAYS ? 'first_days' : 'staying_quit';
}

/** Undefined where the person left one of its questions unanswered. */
export function textOf({ text }: Message, baseline: Answers): string | undefined {
  const own = (name: string): string => (typeof baseline[name] === 'string' ? baseline[name].trim() : '');
  const isComplete = [...text.matchAll(PLACEHOLDER)].every(([, name]) => own(name));
  return isComplete ? text.replace(PLACEHOLDER, (_, name) => own(name)) : undefined;
}

export interface Moment {
  stage: Stage;
  cues: readonly Cue[];
  baseline: Answers;
  /** The ids of those shown lately, oldest first. */
  recent: readonly string[];
}

/**
 * Draws a technique evenly from those with a message for this stage, and then one of its messages: not shown
 * lately, and for these cues if there is one.
 */
export function chooseMessage(messages: readonly Message[], moment: Moment, random: Random): Message {
  const preferring = (all: readonly Message[], suits: (own: Message) => boolean): readonly Message[] =>
    all.some(suits) ? all.filter(suits) : all;
  const complete = preferring(messages, (own) => textOf(own, moment.baseline) !== undefined);
  const timely = preferring(complete, ({ stages }) => stages.length === 0 || stages.includes(moment.stage));
  const isCued = ({ cues }: Message): boolean => cues.some((cue) => moment.cues.includes(cue));
  const apt = preferring(timely, (own) => own.cues.length === 0 || isCued(own));
  const option = random.pick([...new Set(apt.map((own) => own.option))]);
  const offered = apt.filter((own) => own.option === option);
  const lastShown = ({ id }: Message): number => moment.recent.lastIndexOf(id);
  const longestAgo = Math.min(...offered.map(lastShown));
  return random.pick(
    preferring(
      offered.filter((own) => lastShown(own) === longestAgo),
      isCued,
    ),
  );
}
