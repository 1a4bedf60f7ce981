import { quote, UnlitError } from '../../../core/errors.ts';
import { unitFactor } from '../../../core/motion-units.ts';
import type { Sensor } from '../../../core/records.ts';
import { counted, percent } from '../../../core/text.ts';
import { groupedBy } from '../grouping.ts';
import { addTo, type Conversion, type Gathering, type Stream } from './gathering.node.ts';
import { type Chunk, merged, overlapping } from './merging.ts';
import { FEWEST_READINGS, NEARLY_ALL } from './phone-kind.node.ts';
import { GRAVITY_REACH, joined, type Rows, STRIDE, withGravity } from './rows.ts';
import { PRECISION } from './sensor-lines.ts';

export interface Settled extends Stream, Conversion {
  factor: number;
}

const UNITS: Record<Sensor, string> = { acc: 'm/s²', gyro: 'rad/s', mag: 'µT', light: 'lux' };
/** A phone that is carried about spends less time than this far from gravity. */
const MOST_ODD = 0.25;

function describe({ name, sensor, factor, since, gravity }: Settled): string {
  const changes = [
    gravity && 'Gravity added',
    Math.abs(factor) === 1 ? `kept in ${UNITS[sensor]}` : `from g to m/s² (× ${Math.abs(factor)})`,
    factor < 0 && 'sign reversed',
  ];
  return `${name}: ${changes.filter(Boolean).join(', ')}, since ${since}`;
}

/** Readings in the other unit were converted by someone, who may have changed their sign too. */
function checkLengths(streams: Settled[], gathering: Gathering): void {
  const whole = streams.filter(({ sensor, gravity }) => sensor === 'acc' && !gravity);
  let [count, fitting, opposite] = [0, 0, 0];
  for (const { series, factor } of whole) {
    const lengths = Math.abs(factor) === 1 ? [series.inMetres, series.inG] : [series.inG, series.inMetres];
    [count, fitting, opposite] = [count + series.count, fitting + lengths[0], opposite + lengths[1]];
  }
  if (count < FEWEST_READINGS) return;
  const { id, file, factor } = whole[0];
  if (opposite > NEARLY_ALL * count)
    throw new UnlitError(
      'bad-input',
      `The acceleration of ${quote(id)} should be in ${Math.abs(factor) === 1 ? 'm/s², but its length is near 1' : 'g, but its length is near 9.8'}.`,
      'Check any --phone, and import the files as the platform wrote them, or else use `unlit import table` with --table-units.',
      { file },
    );
  if (count - fitting > MOST_ODD * count)
    gathering.note(
      `${percent(1 - fitting / count)} of the accelerations of ${quote(id)} are under half or over twice gravity. Check that the export has one unit.`,
    );
}

/** The streams that are used, now that all that bears on their units has been read. */
export function settleAll(gathering: Gathering): Settled[] {
  const lines: Record<string, number> = {};
  const all = [...groupedBy(gathering.streams, ({ id }) => id).values()].flatMap((theirs) => {
    const settled = theirs.flatMap((stream) => {
      const conversion = stream.settle(stream, theirs);
      if (typeof conversion !== 'string')
        return { ...stream, ...conversion, factor: unitFactor(conversion.source, stream.sensor) };
      gathering.tell(conversion, stream.series.count);
      return [];
    });
    checkLengths(settled, gathering);
    return settled;
  });
  for (const stream of all) addTo(lines, describe(stream), stream.series.count);
  for (const [line, count] of Object.entries(lines))
    gathering.converted(`${line} (${counted(count, 'row')})`);
  return all;
}

function scaled(rows: Rows, factor: number): Rows {
  const scale = factor * PRECISION;
  for (let at = 0; at < rows.length; at += STRIDE)
    // Halves go away from zero, so that a reversed sign changes no digit.
    for (let axis = at + 1; axis < at + STRIDE; axis++) {
      const value = rows[axis] * scale;
      rows[axis] = (Math.sign(value) * Math.floor(Math.abs(value) + 0.5)) / PRECISION;
    }
  return rows;
}

/** The stream's chunks in the study's units, as they will be written. */
export function convertedChunks({ series, factor, gravity }: Settled, gathering: Gathering): Chunk[] {
  const gravityAt = gravity && overlapping(gravity.chunks);
  return series.chunks.map(({ first, last, load }) => ({
    first,
    last,
    load() {
      const rows = load();
      if (!gravityAt) return scaled(rows, factor);
      const total = withGravity(
        rows,
        joined([...merged(gravityAt(first - GRAVITY_REACH, last + GRAVITY_REACH))]),
      );
      gathering.tell(
        'skipped, as acceleration with no gravity within a second',
        (rows.length - total.length) / STRIDE,
      );
      return scaled(total, factor);
    },
  }));
}
