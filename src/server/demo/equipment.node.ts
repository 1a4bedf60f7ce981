// What the demo's phones add to their owners' reports: motion, and the features of photos.
import { randomUUID } from 'node:crypto';
import { photoFeatures } from '../../api/photos.node.ts';
import { Random } from '../../core/random.ts';
import { CHANNELS } from '../../core/records.ts';
import { HOUR, MINUTE } from '../../core/time.ts';
import type { Day, Span } from '../../simulate/day.ts';
import { simulateMotion } from '../../simulate/motion.ts';
import type { Simulation } from '../../simulate/options.ts';
import { simulatePerson } from '../../simulate/person.ts';
import { shotsOf } from '../../simulate/photos.node.ts';
import { SCENES } from '../../simulate/scenes.ts';
import type { Draft, Quitter } from '../../simulate/trial/quitter.ts';

type Photo = NonNullable<Extract<Draft, { kind: 'answers' }>['photo']>;

/** By the simulator's id of each person. */
export type Albums = Map<string, { smoking: boolean; place: keyof typeof SCENES; photo: Photo }[]>;

const DEGREES = 180 / Math.PI;

/** `folder` is what `simulate` wrote with these settings. */
export async function albumsIn(folder: string, simulation: Simulation, backbone?: string): Promise<Albums> {
  const found = new Map((await photoFeatures(folder, { backbone })).map((own) => [own.id, own]));
  const people = Array.from({ length: simulation.people }, (_, index) => simulatePerson(index, simulation));
  return new Map(
    people.map((person) => [
      person.id,
      shotsOf(person, simulation).flatMap(({ file, smoking, place }) => {
        const own = found.get(file);
        return own
          ? { smoking, place, photo: { features: { backbone: own.backbone, values: [...own.features] } } }
          : [];
      }),
    ]),
  );
}

/** Fills in each photo survey, and adds one after each cigarette of those who take photos. */
export function withSurroundings({ person }: Quitter, albums: Albums, drafts: readonly Draft[]): Draft[] {
  const album = albums.get(person.id);
  const seen = (smoking: boolean, time: number) => {
    const random = new Random(1, person.id, time);
    const shot = album && random.pick(album.filter((own) => own.smoking === smoking));
    const { permitted, outside } = SCENES[shot?.place ?? 'kitchen'];
    return { answers: { smoking_now: smoking, permitted, outside }, photo: shot?.photo };
  };
  return drafts.flatMap((draft): Draft[] => {
    if (draft.kind === 'answers' && draft.survey === 'surroundings')
      return [{ ...draft, ...seen(false, draft.time) }];
    if (!album || draft.kind !== 'event' || draft.event !== 'smoke') return [draft];
    const [event, { time }] = [{ ...draft, id: randomUUID() }, draft];
    return [
      event,
      {
        kind: 'answers',
        survey: 'surroundings',
        protocolVersion: 1,
        time,
        event: event.id,
        ...seen(true, time),
      },
    ];
  });
}

/** The accelerometer and gyroscope over up to an hour. People are restless before a cigarette and in a hard spell. */
export function motionOf(quitter: Quitter, from: number, until: number, seed: number): Draft[] {
  const { person } = quitter;
  const { awake, spells, cigarettes } = quitter.lifeOn(person.clock.day(until));
  const restless = [
    ...cigarettes.map((time): Span => [time - 10 * MINUTE, time]),
    ...spells.map(({ span }) => span),
  ];
  const span: Span = [Math.max(from, awake[0], until - HOUR), Math.min(until, awake[1])];
  const day: Day = { awake: span, gaps: [], reports: [], checkIn: undefined, restless, handling: [] };
  const readings = [...simulateMotion(person, day, seed)];
  if (readings.length === 0) return [];
  const channels = CHANNELS.slice(0, 6).flatMap((name, channel) => {
    const scale = name.startsWith('gyro') ? DEGREES : 1;
    const values = readings.map(([, all]) => Math.round(100 * scale * all[channel]) / 100);
    return Number.isNaN(values[0]) ? [] : [[name, values]];
  });
  const offsets = readings.map(([time]) => time - span[0]);
  return [
    {
      kind: 'motion',
      trigger: 'continuous',
      source: 'devicemotion',
      time: span[0],
      offsets,
      channels: Object.fromEntries(channels),
    },
  ];
}
