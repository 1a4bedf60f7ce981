import { type MotionSource, unitFactor } from '../core/motion-units.ts';
import { CHANNELS } from '../core/records.ts';
import type { Db, Tables } from './tables.ts';
import { markChunk } from './tallies/marking.ts';
import { queueWindows } from './unscored.ts';

/** Readings as their source gave them. `offsets` are milliseconds after `time`. */
export interface Burst {
  id: string;
  time: number;
  trigger: string;
  source: MotionSource;
  offsets: readonly number[];
  channels: Partial<Record<(typeof CHANNELS)[number], readonly (number | null | undefined)[]>>;
}

/**
 * Little-endian words: a bit for each of `CHANNELS` that is present, the offsets, and then each of those
 * channels as floats with NaN for a gap. Units are converted here, and nowhere later.
 */
export function packed({ source, offsets, channels }: Burst): Uint8Array {
  const present = CHANNELS.filter((name) => channels[name]);
  const view = new DataView(new ArrayBuffer(4 * (1 + offsets.length * (1 + present.length))));
  view.setInt32(
    0,
    present.reduce((bits, name) => bits | (1 << CHANNELS.indexOf(name)), 0),
    true,
  );
  for (let row = 0; row < offsets.length; row++) view.setInt32(4 * (1 + row), offsets[row], true);
  present.forEach((name, column) => {
    const [values, factor] = [channels[name] ?? [], unitFactor(source, name)];
    const start = 1 + (1 + column) * offsets.length;
    for (let row = 0; row < offsets.length; row++)
      view.setFloat32(4 * (start + row), factor * (values[row] ?? Number.NaN), true);
  });
  return new Uint8Array(view.buffer);
}

/** Each reading's instant, and its values in the order of `CHANNELS`. */
export function* unpacked({ time, readings, data }: Tables['chunks']): Generator<[number, number[]]> {
  const view = new DataView(new Uint8Array(data).buffer);
  let columns = 0;
  const starts = CHANNELS.map((_, bit) =>
    view.getInt32(0, true) & (1 << bit) ? 1 + ++columns * readings : 0,
  );
  for (let row = 0; row < readings; row++)
    yield [
      time + view.getInt32(4 * (1 + row), true),
      starts.map((start) => (start ? view.getFloat32(4 * (start + row), true) : Number.NaN)),
    ];
}

/** A repeat changes nothing. */
export async function saveChunk(db: Db, participant: string, burst: Burst, received: number): Promise<void> {
  const { id, time, trigger, source, offsets } = burst;
  await db
    .insertInto('chunks')
    .values({
      participant,
      id,
      time,
      received,
      trigger,
      source,
      readings: offsets.length,
      data: packed(burst),
    })
    .onConflict((on) => on.doNothing())
    .execute();
  await markChunk(db, participant, id, time);
  await queueWindows(db, participant, burst);
}

const PAGE = 50;

/** In order of time, a few at once, so that memory stays flat. */
export async function* chunksOf(db: Db, participant: string): AsyncGenerator<Tables['chunks']> {
  for (let last = { time: -1, id: '' }; ; ) {
    const { time, id } = last;
    const page = await db
      .selectFrom('chunks')
      .selectAll()
      .where('participant', '=', participant)
      .where('time', '>=', time)
      .where((is) => is.or([is('time', '>', time), is('id', '>', id)]))
      .orderBy('time')
      .orderBy('id')
      .limit(PAGE)
      .execute();
    yield* page;
    if (page.length < PAGE) return;
    last = page[PAGE - 1];
  }
}
