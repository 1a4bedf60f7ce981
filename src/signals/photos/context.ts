import { mean, type Rows, take } from '../../core/numbers.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { Matrix } from '../../learners/matrix.ts';
import type { Participant } from '../../study/roster.ts';

/** The paper's groups of features. */
export const GROUPS = ['image', 'demographics', 'places', 'last-cigarette', 'time', 'participant'] as const;
export type Group = (typeof GROUPS)[number];

/** A cigarette logged this shortly before a photo is taken to be the one in it, and does not count. */
const SAME_CIGARETTE = 10 * MINUTE;
const LONGEST_MINUTES = 24 * 60;
/** Keeps one column of context from outweighing all of the image. */
const SPREAD = 0.25;

/** Who took a photo, and when: as an instant, and as a wall time. */
export interface Occasion {
  person: Pick<Participant, 'age' | 'sex' | 'places' | 'events'>;
  time: number;
  wall: number;
}

/** A feature that is not the image, for every photo, with NaN where it is unknown. */
export interface ContextColumn {
  name: string;
  group: Group;
  values: Float64Array;
}

export interface ContextScale {
  name: string;
  mean: number;
  scale: number;
}

function minutesSinceCigarette({ person, time }: Occasion): number {
  const last = person.events.findLast(
    (own) => own.time < time - SAME_CIGARETTE && own.received <= time && own.event !== 'craving',
  );
  return last ? (time - last.time) / MINUTE : Number.NaN;
}

/** Every column that is known for any photo, other than the participant's. `location` is never one. */
export function contextColumns(photos: readonly Occasion[]): ContextColumn[] {
  const column = (
    name: string,
    group: Group,
    of: (photo: Occasion) => number | boolean | undefined,
  ): ContextColumn => ({
    name,
    group,
    values: Float64Array.from(photos, (photo) => Number(of(photo))),
  });
  const people = [...new Set(photos.map(({ person }) => person))];
  const places = [...new Set(people.flatMap((person) => Object.keys(person.places)))].sort();
  return [
    column('age', 'demographics', ({ person }) => person.age),
    column('female', 'demographics', ({ person }) => person.sex && person.sex === 'female'),
    ...places.map((name) => column(name, 'places', ({ person }) => person.places[name])),
    column('log_minutes_since_cigarette', 'last-cigarette', (photo) =>
      Math.log(Math.min(LONGEST_MINUTES, minutesSinceCigarette(photo))),
    ),
    ...['night', 'morning', 'afternoon', 'evening'].map((name, part) =>
      column(name, 'time', ({ wall }) => Math.floor((wall % DAY) / (6 * HOUR)) === part),
    ),
    column('weekend', 'time', ({ wall }) => new Date(wall).getUTCDay() % 6 === 0),
  ].filter(({ values }) => values.some(Number.isFinite));
}

/** Those of `groups`. The indicator for each person is made only now, as it grows with people times photos. */
export function columnsIn(
  { context, person }: { context: readonly ContextColumn[]; person: Int32Array },
  groups: readonly Group[],
): ContextColumn[] {
  const people = groups.includes('participant') ? [...new Set(person)] : [];
  return [
    ...context.filter(({ group }) => groups.includes(group)),
    ...people.map(
      (own): ContextColumn => ({
        name: `person_${own}`,
        group: 'participant',
        values: new Float64Array(person).map((other) => Number(other === own)),
      }),
    ),
  ];
}

/** Leaves out the columns that do not vary in training. */
export function fitContext(columns: readonly ContextColumn[], rows: Rows): ContextScale[] {
  return columns.flatMap(({ name, values }) => {
    const known = take(values, rows).filter(Number.isFinite);
    const centre = mean(known);
    const deviation = Math.sqrt(mean(known.map((value) => (value - centre) ** 2)));
    // A yes-or-no column stays on its own scale, or a rare one would be huge.
    const isFlag = known.every((value) => value === 0 || value === 1);
    return deviation > 1e-9 ? { name, mean: centre, scale: isFlag ? 2 * SPREAD : SPREAD / deviation } : [];
  });
}

/** An unknown value is the training mean. */
export function encodeContext(
  columns: readonly ContextColumn[],
  scales: readonly ContextScale[],
  count: number,
): Matrix {
  const values = new Float32Array(count * scales.length);
  scales.forEach(({ name, mean: centre, scale }, j) => {
    const found = columns.find((column) => column.name === name)?.values ?? [];
    for (let row = 0; row < found.length; row++)
      values[row * scales.length + j] = (found[row] - centre) * scale || 0;
  });
  return { rows: count, columns: scales.length, values };
}
