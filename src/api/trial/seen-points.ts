const WITH_OFFSET = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** One person's points, each with a mark. While they come in rising order none can repeat, and they need no index. */
interface Seen {
  points: number[];
  marks: number[];
  index: Map<number, number> | undefined;
}

/** Finds the decision points that a table holds twice. */
export class SeenPoints {
  readonly #people: Seen[] = [];
  readonly #numbers = new Map<string, number>();

  /** Points may be numbered as well as timed, so only what is plainly an instant is read as one. */
  #numberOf(point: string): number {
    const instant = point[10] === 'T' && WITH_OFFSET.test(point) && Date.parse(point);
    if (instant) return instant;
    let number = this.#numbers.get(point);
    if (number === undefined) {
      // The half tells it from any instant.
      number = this.#numbers.size + 0.5;
      this.#numbers.set(point, number);
    }
    return number;
  }

  /** The mark that this point of theirs was first seen with. If it is new, it keeps `mark`. */
  earlier(person: number, point: string, mark: number): number | undefined {
    const number = this.#numberOf(point);
    this.#people[person] ??= { points: [], marks: [], index: undefined };
    const own = this.#people[person];
    const { points, marks } = own;
    if (!own.index && (points.length === 0 || number > points[points.length - 1])) {
      points.push(number);
      marks.push(mark);
      return undefined;
    }
    own.index ??= new Map(points.map((known, i) => [known, marks[i]]));
    const earlier = own.index.get(number);
    if (earlier === undefined) own.index.set(number, mark);
    return earlier;
  }
}
