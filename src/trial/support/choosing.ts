import type { Random } from '../../core/random.ts';
import { DAY } from '../../core/time.ts';
import type { Cue } from '../../signals/risk/cues.ts';
import type { Intervention } from '../intervention.ts';
import type { Answers } from '../items.ts';
import type { Message, Stage } from './messages.ts';

const PLACEHOLDER = /\{([a-z][a-z0-9_]*)\}/g;
const FIRST_DAYS = 7;
/** A message comes again only after this many others, where that many suit the moment. */
export const REST = 12;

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

export function messagesInUse({ messages, options }: Pick<Intervention, 'messages' | 'options'>): Message[] {
  return messages.filter(({ option }) => options?.includes(option) ?? true);
}

export interface Moment {
  stage: Stage;
  cues: readonly Cue[];
  baseline: Answers;
  /** The ids of those shown lately, oldest first. */
  recent: readonly string[];
}

function preferring(all: readonly Message[], suits: (own: Message) => boolean): readonly Message[] {
  return all.some(suits) ? all.filter(suits) : all;
}

/**
 * Draws a technique evenly from those with a message that suits the moment and was not shown lately. Of its
 * messages, one for these cues comes first, and then whichever was shown longest ago.
 */
export function chooseMessage(messages: readonly Message[], moment: Moment, random: Random): Message {
  const isCued = ({ cues }: Message): boolean => cues.some((cue) => moment.cues.includes(cue));
  const lastShown = ({ id }: Message): number => moment.recent.lastIndexOf(id);
  const longestAgo = (all: readonly Message[]): Message[] => {
    const earliest = Math.min(...all.map(lastShown));
    return all.filter((own) => lastShown(own) === earliest);
  };
  const complete = preferring(messages, (own) => textOf(own, moment.baseline) !== undefined);
  const timely = preferring(complete, ({ stages }) => stages.length === 0 || stages.includes(moment.stage));
  const apt = preferring(timely, (own) => own.cues.length === 0 || isCued(own));
  const resting = moment.recent.slice(-REST);
  const rested = apt.filter(({ id }) => !resting.includes(id));
  const fresh = rested.length > 0 ? rested : longestAgo(apt);
  const option = random.pick([...new Set(fresh.map((own) => own.option))]);
  const offered = fresh.filter((own) => own.option === option);
  return random.pick(longestAgo(preferring(offered, isCued)));
}
