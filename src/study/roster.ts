import { quote, UnlitError } from '../core/errors.ts';
import type { ReportedEvent } from '../core/records.ts';
import { Clock, type Zone } from '../core/time.ts';
import type { WrittenTime } from './times.ts';

export interface Participant {
  id: string;
  /** The order in which the roster met them. */
  index: number;
  /** Undefined where no time zone is known. */
  clock: Clock | undefined;
  /** The local date of the first smoke-free day, as days since 1970. */
  quitDay?: number;
  age?: number;
  sex?: 'female' | 'male';
  /** For each `smokes_…` column of the participants table: 1 if they usually smoke there, 0 or NaN. */
  places: Record<string, number>;
  /** Their row of the participants table. */
  baseline: Record<string, string>;
  /** In order of time. */
  events: ReportedEvent[];
  /** The instants at which they answered a survey or took a photo. */
  answers: number[];
  /** The instants of the photos in which they were smoking. */
  smokingPhotos: number[];
}

/** Everyone in a study: those in its participants table or, without one, whoever has a record. */
export class Roster {
  readonly people: Participant[] = [];
  readonly #byId = new Map<string, Participant>();
  /** The study's own zone. */
  readonly fallback: Clock | undefined;
  #listedIn: string | undefined;

  constructor(fallbackZone?: Zone) {
    this.fallback = fallbackZone && new Clock(fallbackZone);
  }

  /** From now on an unknown participant is an error. */
  close(listedIn: string): void {
    this.#listedIn = listedIn;
  }

  /** In order of id, so that no result depends on the order of a file's rows. */
  sorted(): Participant[] {
    return this.people.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  }

  get(id: string): Participant {
    return this.#byId.get(id) ?? this.#add(id);
  }

  #add(id: string): Participant {
    if (this.#listedIn) {
      const plain = (text: string): string => text.toLowerCase().replace(/^0+/, '');
      const alike = this.people.find((person) => plain(person.id) === plain(id));
      throw new UnlitError(
        'bad-input',
        `The participant ${quote(id)} is not in ${this.#listedIn}.`,
        alike ? `Spell them as there: ${quote(alike.id)}.` : 'Add them there, or correct the id.',
      );
    }
    const person = {
      id,
      index: this.people.length,
      clock: this.fallback,
      baseline: {},
      places: {},
      events: [],
      answers: [],
      smokingPhotos: [],
    };
    this.people.push(person);
    this.#byId.set(id, person);
    return person;
  }
}

/** A time without an offset is read in the person's zone, never the machine's. */
export function instantOf(person: Participant, { wall, offset }: Omit<WrittenTime, 'dateOnly'>): number {
  if (offset !== undefined) return wall - offset;
  if (person.clock) return person.clock.instant(wall);
  throw new UnlitError(
    'bad-input',
    `This time has no offset, and ${quote(person.id)} has no time zone.`,
    'Give them a timezone in the participants table, pass --timezone, or end the time with its offset (Z or +01:00).',
  );
}
