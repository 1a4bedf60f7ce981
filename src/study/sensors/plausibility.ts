// Whether each person's readings can be in the units that they are taken to be in.
import { quote, UnlitError } from '../../core/errors.ts';
import { countedPeople } from '../../core/text.ts';
import { howToState, UNITS, type Units } from '../units.ts';
import { type Sizes, type SizesByPerson, VECTORS, type Vector } from './sizes.ts';

/** `at` gives a quantile of the readings' sizes, in the study's unit. */
type Test = (at: (share: number) => number, count: number) => boolean;

interface Rule {
  what: string;
  /** Which quantile shows the fault best, and what it would be. */
  shown: [share: number, words: string, expected: string];
  isPossible: Test;
  /** A closer test, for telling which other unit they are in. */
  isLikely?: Test;
}

/** Wide, as real phones are: some report gravity only at times, and magnetometers often come uncalibrated. */
const RULES: Record<Vector, Rule> = {
  acc: {
    what: 'acceleration',
    shown: [0.5, 'is typically', 'gravity alone is 9.8 m/s²'],
    isPossible: (at) => at(0.75) > 6.5 && at(0.25) < 25,
    isLikely: (at) => at(0.5) > 8 && at(0.5) < 12.5 && at(0.75) < 1.7 * at(0.25),
  },
  gyro: {
    what: 'rotation',
    shown: [0.98, 'reaches', 'a wrist rarely passes 15 rad/s'],
    isPossible: (at, count) => at(Math.min(0.98, 1 - 4 / count)) < 25,
  },
  mag: {
    what: 'magnetic field',
    shown: [0.5, 'is typically', 'the Earth’s is 25 to 65 µT'],
    isPossible: (at) => at(0.75) > 8 && at(0.25) < 10_000,
  },
};

function passes(test: Test, sizes: Sizes, factor: number): boolean {
  return test((share) => Math.abs(factor) * sizes.quantile(share), sizes.count);
}

/** The unit that the readings seem to be in, and its factor. */
function unitOf(sensor: Vector, sizes: Sizes): [string, number] | undefined {
  const { isPossible, isLikely = isPossible } = RULES[sensor];
  return Object.entries(UNITS[sensor]).find(([, factor]) =>
    passes(factor === 1 ? isPossible : isLikely, sizes, factor),
  );
}

export interface Conversion {
  sensor: Vector;
  factor: number;
  /** For `mixed`: those whose unit is not the study's. */
  others: Map<number, [unit: string, factor: number]>;
}

export function hasMixed(units: Units): boolean {
  return VECTORS.some((sensor) => units[sensor]?.name === 'mixed');
}

/** Only the sensors that need one. `measured` must be of the whole table if `hasMixed`. */
export function conversionsOf(units: Units, measured: SizesByPerson): Conversion[] {
  return VECTORS.map((sensor): Conversion => {
    const { name, factor = 1 } = units[sensor] ?? {};
    const found = (name === 'mixed' ? measured.of(sensor) : []).flatMap(([person, sizes]) => {
      const unit = unitOf(sensor, sizes);
      return unit && unit[1] !== 1 ? [[person, unit] as const] : [];
    });
    return { sensor, factor, others: new Map(found) };
  }).filter(({ factor, others }) => factor !== 1 || others.size > 0);
}

export function factorFor({ factor, others }: Conversion, person: number): number {
  return others.size > 0 ? factor * (others.get(person)?.[1] ?? 1) : factor;
}

function named(ids: string[]): string {
  const first = ids.toSorted().slice(0, 5).map(quote).join(', ');
  return ids.length === 1 ? first : `${countedPeople(ids.length)} (${first}${ids.length > 5 ? ', …' : ''})`;
}

/** A line for each unit that `mixed` found. */
export function describeMixed({ sensor, others }: Conversion, idOf: (person: number) => string): string[] {
  return [...new Set([...others.values()].map(([unit]) => unit))].map((unit) => {
    const ids = [...others].filter(([, [own]]) => own === unit).map(([person]) => idOf(person));
    return `The ${RULES[sensor].what} of ${named(ids)} is taken to be in ${unit}, going by its size.`;
  });
}

const STRAY_SHARE = 0.1;

interface Fault {
  problem: string;
  /** What to give the sensor in `--table-units`. */
  unit: string;
  /** A few phones that no unit explains, among many sound ones. That is their fault, and not the table's. */
  isStray: boolean;
}

function faultOf(
  sensor: Vector,
  units: Units,
  measured: SizesByPerson,
  idOf: (person: number) => string,
): Fault | undefined {
  const { what, shown, isPossible } = RULES[sensor];
  const { name: stated, factor = 1 } = units[sensor] ?? {};
  const people = (stated === 'as-is' ? [] : measured.of(sensor)).map(([person, sizes]) => {
    const unit = unitOf(sensor, sizes)?.[0];
    return {
      id: idOf(person),
      sizes,
      unit,
      isOdd: stated === 'mixed' ? !unit : !passes(isPossible, sizes, factor),
    };
  });
  const odd = people.filter(({ isOdd }) => isOdd).sort((a, b) => (a.id < b.id ? -1 : 1));
  if (odd.length === 0) return undefined;
  // A unit that fits any of them is the likelier cause for all: phones mostly share an app.
  const { unit, sizes } = odd.find((own) => own.unit) ?? odd[0];
  const size = Number(sizes.quantile(shown[0]).toPrecision(2));
  const cause = unit
    ? `looks like ${unit}`
    : sensor === 'acc' && size < 9
      ? 'seems to leave out gravity'
      : 'is in no known unit';
  // A phone that hardly turns fits any unit of rotation, so there the majority decides.
  const isShared =
    sensor === 'gyro'
      ? 2 * odd.length > people.length
      : people.every((own) => !own.unit || own.unit === unit);
  return {
    problem: `The ${what} of ${named(odd.map(({ id }) => id))} ${cause}${stated && stated !== 'mixed' ? `, though it is given as ${stated}` : ''}: its size ${shown[1]} ${size}, where ${shown[2]}.`,
    unit: unit ? (isShared ? unit : 'mixed') : 'as-is',
    isStray: !unit && odd.length <= STRAY_SHARE * people.length,
  };
}

/** One error for all the sensors that cannot be in their units, with the one option that settles them. */
export function implausibility(
  units: Units,
  measured: SizesByPerson,
  idOf: (person: number) => string,
): { error: UnlitError; isStray: boolean } | undefined {
  const faults = VECTORS.map((sensor) => faultOf(sensor, units, measured, idOf));
  if (!faults.some(Boolean)) return undefined;
  const option = VECTORS.flatMap((sensor, index) => {
    const { name, factor = 1 } = units[sensor] ?? {};
    const unit = faults[index]?.unit ?? name;
    return unit ? `${sensor}=${factor < 0 ? '-' : ''}${unit}` : [];
  }).join();
  const remedy = faults.some((fault) => fault?.unit === 'as-is')
    ? `Export the raw sensor, which for acceleration includes gravity. To use the numbers as they are, pass ${howToState(option)}.`
    : `To convert, pass ${howToState(option)}. There \`mixed\` takes the unit that fits each person, and \`as-is\` leaves the numbers alone.`;
  return {
    error: new UnlitError('bad-input', faults.flatMap((fault) => fault?.problem ?? []).join(' '), remedy),
    isStray: faults.every((fault) => fault?.isStray ?? true),
  };
}
