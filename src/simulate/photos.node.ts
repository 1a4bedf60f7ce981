import { inPieces } from '../core/csv.ts';
import type { Files } from '../core/output.node.ts';
import { Random } from '../core/random.ts';
import { isoTime, SECOND } from '../core/time.ts';
import { simulateDay } from './day.ts';
import type { Simulation } from './options.ts';
import { type Person, simulatePerson } from './person.ts';
import { drawScene, type Place, SCENE_SIDE, SCENES } from './scenes.ts';

const RANDOM_PROMPTS = 6;
const PLACES = Object.keys(SCENES) as Place[];

interface Shot {
  person: Person;
  time: number;
  file: string;
  place: Place;
  smoking: boolean;
  craving: boolean;
}

/** Six random prompts a day and a photo at each cigarette. Craving depends on the person alone. */
export function shotsOf(person: Person, simulation: Simulation): Shot[] {
  const random = new Random(simulation.seed, 'photos', person.id);
  const permitted = PLACES.filter((place) => SCENES[place].permitted);
  const favourite = random.pick(permitted);
  const cravingRate = random.uniform(0.15, 0.7);
  const smokingPlaces = [...permitted, favourite, favourite];
  return person.days.slice(0, Math.min(simulation.photoDays, simulation.baselineDays)).flatMap((date) => {
    const { awake, reports, checkIn } = simulateDay(person, date, simulation);
    const prompts = Array.from(
      { length: checkIn ? RANDOM_PROMPTS : 0 },
      () => Math.floor(random.uniform(...awake) / SECOND) * SECOND,
    );
    return [...prompts, ...reports.map(({ time }) => time)].map((time, index) => {
      const smoking = index >= prompts.length;
      const place = random.pick(smoking && random.chance(simulation.strength) ? smokingPlaces : PLACES);
      return {
        person,
        time,
        file: `photos/${person.id}-${date - person.days[0] + 1}-${index + 1}.jpg`,
        place,
        smoking,
        craving: random.chance(cravingRate),
      };
    });
  });
}

async function* picture({ place, file }: Shot, seed: number): AsyncGenerator<Uint8Array> {
  const { default: sharp } = await import('sharp');
  const raw = { width: SCENE_SIDE, height: SCENE_SIDE, channels: 3 } as const;
  yield await sharp(drawScene(place, new Random(seed, file)), { raw })
    .jpeg()
    .toBuffer();
}

/** The photos table and its pictures, each drawn as it is read. */
export function simulatedPhotos(simulation: Simulation): Files {
  const shots = Array.from({ length: simulation.people }, (_, index) =>
    shotsOf(simulatePerson(index, simulation), simulation),
  ).flat();
  const line = ({ person, time, file, place, smoking, craving }: Shot): string =>
    [
      person.id,
      isoTime(time),
      file,
      smoking ? 'report' : 'random',
      place,
      ...[smoking, craving, SCENES[place].permitted, SCENES[place].outside].map(Number),
    ].join();
  return {
    'photo_features.jsonl': null,
    'photos.csv':
      shots.length > 0
        ? inPieces([
            'participant,time,file,trigger,location,smoking,craving,permitted,outside',
            ...shots.map(line),
          ])
        : null,
    ...Object.fromEntries(shots.map((shot) => [shot.file, picture(shot, simulation.seed)])),
  };
}
