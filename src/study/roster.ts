import { quote, UnlitError } from '../core/errors.ts';
import type { ReportedEvent } from '../core/records.ts';
import { Clock, type Zone } from '../core/time.ts';
import { LOST_ZEROS, plainId, withoutZeros } from './ids.ts';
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
  /** By id without its leading zeros: the first to have it, and in which file. */
  readonly #byNumber = new Map<string, { id: string; file: string | undefined }>();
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

  /** `file` names the table in hand. Within one table, 007 and 7 are two people. */
  get(written: string, file?: string): Participant {
    const known = this.#byId.get(written);
    if (known) return known;
    const id = plainId(written);
    const person = this.#byId.get(id) ?? this.#add(id, file);
    this.#byId.set(written, person);
    return person;
  }

  #unlisted(id: string): UnlitError {
    const problem = `The participant ${quote(id)} is not in ${this.#listedIn}`;
    const padded = this.#byNumber.get(withoutZeros(id));
    if (padded)
      return new UnlitError(
        'bad-input',
        `${problem}, but ${quote(padded.id)} is, ${LOST_ZEROS}.`,
        'Spell the ids alike in both, and open that column as text.',
      );
    const alike = this.people.find((person) => person.id.toLowerCase() === id.toLowerCase());
    const remedy = alike ? `Spell them as there: ${quote(alike.id)}.` : 'Add them there, or correct the id.';
    return new UnlitError('bad-input', `${problem}.`, remedy);
  }

  #add(id: string, file: string | undefined): Participant {
    if (this.#listedIn) throw this.#unlisted(id);
    const padded = this.#byNumber.get(withoutZeros(id));
    if (padded?.file && file && padded.file !== file)
      throw new UnlitError(
        'bad-input',
        `The participant ${quote(id)} is ${quote(padded.id)} in ${padded.file}, ${LOST_ZEROS}.`,
        'Spell the ids alike in both. If they are two people, list everyone in participants.csv.',
      );
    if (!padded) this.#byNumber.set(withoutZeros(id), { id, file });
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
