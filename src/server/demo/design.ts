// The demo's study: the trial template, shortened so that two weeks show all of it.
import { simulateOptions } from '../../simulate/options.ts';
import { simulatedProtocol } from '../../simulate/trial/protocol.ts';
import type { Item } from '../../trial/items.ts';
import type { Protocol } from '../../trial/protocol.ts';

export const STUDY = 'demo';
export const SIMULATION = simulateOptions.parse({
  people: 32,
  baselineDays: 3,
  afterDays: 91,
  controlArm: true,
  riskRatio: 0.4,
  strength: 0.85,
});

/** The first so many people record motion all day, and take photos. */
export const WITH_SENSORS = 6;
export const WITH_PHOTOS = 8;
export const DAYS = 15;
const FIRST_INTAKE = 20;

/** How many days into the demo a person joins. */
export function joiningDay(index: number): number {
  return Math.max(
    0,
    Math.ceil(((index - FIRST_INTAKE + 1) * (DAYS - 1)) / (SIMULATION.people - FIRST_INTAKE)),
  );
}

function yesOrNo(id: string, question: string): Item {
  return { id, question, type: 'yes_no', optional: false };
}

function withPhotos(protocol: Protocol): Protocol {
  const { consent, surveys, schedules, phases } = protocol;
  const whereYes = (item: string) => ({ item, yes: [true] });
  const surroundings = {
    title: 'Where you are',
    photo: {
      smoking: whereYes('smoking_now'),
      permitted: whereYes('permitted'),
      outside: whereYes('outside'),
    },
    items: [
      yesOrNo('smoking_now', 'Are you smoking now?'),
      yesOrNo('permitted', 'Is smoking allowed here?'),
      yesOrNo('outside', 'Are you outside?'),
    ],
  };
  const photo_features = 'Numbers that describe photos of your surroundings. The photos stay on your phone.';
  const timing = { expires_minutes: 60, postpone_minutes: 20 };
  return {
    ...protocol,
    consent: { ...consent, kinds: { ...consent.kinds, photo_features } },
    surveys: { ...surveys, surroundings },
    schedules: {
      ...schedules,
      photos: { survey: 'surroundings', trigger: 'random', per_day: 4, phases: ['baseline'], ...timing },
    },
    phases: { ...phases, baseline: { ...phases.baseline, after_smoking: 'surroundings' } },
  };
}

export function demoProtocol(hasPhotos: boolean): Protocol {
  const plain = simulatedProtocol(SIMULATION);
  const protocol = {
    ...plain,
    id: STUDY,
    follow_ups: plain.follow_ups && { ...plain.follow_ups, days: [7, 28, 84], open_days: 2, grace_days: 3 },
  };
  return hasPhotos ? withPhotos(protocol) : protocol;
}
