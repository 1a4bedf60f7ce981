// A timeline in words.
import { counted, percent } from '../../../../core/text.ts';
import type { Timeline } from '../../../../server/monitoring/timeline-view.ts';

export interface Entry {
  time: number;
  wall: number;
  /** Where it stands for several decision points, the wall time of the last. */
  until?: number;
  what: string;
  details: string[];
  answers?: Timeline['surveys'][number]['answers'];
  /** What raised the risk. */
  reasons?: string[];
  /** A decision point at which nothing happened. */
  isRoutine?: boolean;
}

const EVENTS = { smoke: 'Cigarette', lapse: 'Lapse', craving: 'Craving', asked_for_help: 'Asked for help' };
const STATUSES = {
  answered: 'Answered',
  open: 'Still open',
  unanswered: 'Not answered',
  'not-offered': 'Not sent',
  cancelled: 'Called off',
};
const DELIVERIES = {
  pushed: 'Pushed to their phone',
  'in-app': 'Shown in the app, with no push',
  unknown: 'The push may not have gone out',
  refused: 'The push service refused it',
  missed: 'It had expired before the server could send it',
};

export function eventEntry({ event, level, ...moment }: Timeline['events'][number]): Entry {
  return { ...moment, what: EVENTS[event], details: level ? [`Strength ${level} of 5`] : [] };
}

export function surveyEntry({
  time,
  wall,
  title,
  status,
  prompted,
  delivery,
  answers,
}: Timeline['surveys'][number]): Entry {
  const details = [
    status === 'cancelled' && 'Prompts were stopped, or the protocol or their hours changed',
    prompted ? delivery && DELIVERIES[delivery] : 'Not prompted',
    answers === null && 'The answers are outcomes, hidden until the data lock',
  ];
  return {
    time,
    wall,
    answers,
    what: `${STATUSES[status]}: ${title}`,
    details: details.filter((own) => own) as string[],
  };
}

export function pointEntry(point: Timeline['points'][number], showsAssignments: boolean): Entry {
  const { time, wall, risk, threshold, why, reasons, randomised, message } = point;
  const against = threshold === null ? '' : `, against a threshold of ${percent(threshold)}`;
  const details = [
    why !== 'Randomised' && why,
    risk !== null && `Risk ${percent(risk)}${against}`,
    message?.delivery && DELIVERIES[message.delivery],
    message && (message.opened ? 'Opened' : 'Not opened'),
    typeof message?.helped === 'boolean' && `They said that it ${message.helped ? 'helped' : 'did not help'}`,
  ];
  const what = message
    ? `Message: “${message.text}”`
    : randomised && !showsAssignments
      ? 'Randomised'
      : 'No message';
  return {
    time,
    wall,
    what,
    details: details.filter((own) => own) as string[],
    reasons,
    isRoutine: !randomised,
  };
}

/** In order. Routine points in a row with one reason become one entry. */
export function entriesOf({ points, surveys, events, showsAssignments }: Timeline): Entry[] {
  const all = [
    ...events.map(eventEntry),
    ...surveys.map(surveyEntry),
    ...points.map((own) => pointEntry(own, showsAssignments)),
  ].sort((a, b) => a.time - b.time);
  const runs: Entry[][] = [];
  for (const entry of all) {
    const run = runs.at(-1);
    if (entry.isRoutine && run?.[0].isRoutine && run[0].details[0] === entry.details[0]) run.push(entry);
    else runs.push([entry]);
  }
  return runs.map(([first, ...rest]) =>
    rest.length === 0
      ? first
      : {
          ...first,
          until: rest.at(-1)?.wall,
          details: [first.details[0], counted(rest.length + 1, 'decision point')],
        },
  );
}
