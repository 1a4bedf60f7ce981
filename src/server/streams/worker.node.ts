import { CHANNELS, type Readings } from '../../core/records.ts';
import { type Station, serveCrew } from '../../signals/crew.node.ts';
import { baseOf, graphOf, parseCard, readModel } from '../../signals/model-folder.node.ts';
import { scorer as photoScorer } from '../../signals/photos/card.ts';
import { Arrivals } from '../../signals/risk/arrivals.ts';
import { smokingIn } from '../../signals/risk/bases/photos.node.ts';
import type { Stream } from '../../signals/risk/cues.ts';
import { scorer as sensorScorer } from '../../signals/sensors/card.ts';
import { riskOf } from '../../signals/sensors/members.ts';
import { Resampler } from '../../signals/sensors/resampler.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import { unpacked } from '../../store/chunks.ts';
import type { Tables } from '../../store/tables.ts';
import { triggerBit } from '../../study/sensors/batch.ts';

/** One person's chunks, and the ends of the windows of theirs to score. */
export interface Stretch {
  chunks: Tables['chunks'][];
  ends: number[];
}

export interface PhotoFeatures {
  backbone: string;
  features: Float32Array;
}

/** Opens each model folder's base model for a stream once. */
function kept<Opened>(stream: Stream, open: (saved: SavedModel, station: Station) => Promise<Opened>) {
  const all = new Map<string, Opened>();
  return async (folder: string, station: Station): Promise<Opened> => {
    if (!all.has(folder))
      all.set(folder, await open(baseOf(await readModel(folder), stream) as SavedModel, station));
    return all.get(folder) as Opened;
  };
}

const sensorModel = kept('sensors', async ({ card, file }) => parseCard(sensorScorer, card, file));
const photoModel = kept('photos', async (saved, { runtime }) => ({
  model: parseCard(photoScorer, saved.card, saved.file),
  head: await runtime.open(graphOf(saved, 'head.onnx')),
}));

function readingsOf(chunk: Tables['chunks'], person: number): Readings {
  const rows = [...unpacked(chunk)];
  const count = rows.length;
  return {
    count,
    person: new Int32Array(count).fill(person),
    time: Float64Array.from(rows, ([time]) => time),
    offset: new Int32Array(count),
    trigger: new Uint8Array(count).fill(triggerBit(chunk.trigger)),
    received: new Float64Array(count).fill(chunk.received),
    channels: CHANNELS.map((_, channel) => Float32Array.from(rows, ([, values]) => values[channel])),
  };
}

const tasks = {
  /** For each stretch, the score of each of its ends; undefined where the window has too few readings. */
  async windows({ folder, stretches }: { folder: string; stretches: Stretch[] }, station: Station) {
    const batches = stretches.flatMap(({ chunks }, person) =>
      chunks.map((chunk) => readingsOf(chunk, person)),
    );
    const [arrivals, resampler] = [new Arrivals(), new Resampler()];
    for (const batch of batches) arrivals.note(batch);
    for (const batch of batches) {
      arrivals.sift(batch);
      resampler.add(batch);
    }
    // The model reads no time of day.
    const { windows } = resampler.finish({ renumber: (person) => person, offsetAt: () => 0 });
    const risks = await riskOf(await sensorModel(folder, station), windows);
    const scores = new Map(
      Array.from(risks, (risk, row) => [`${windows.person[row]} ${windows.end[row]}`, risk]),
    );
    return stretches.map(({ ends }, person) => ends.map((end) => scores.get(`${person} ${end}`)));
  },

  /** Undefined for features from another backbone than the model's. */
  async photos({ folder, photos }: { folder: string; photos: PhotoFeatures[] }, station: Station) {
    const { model, head } = await photoModel(folder, station);
    const scores: (number | undefined)[] = [];
    for (const { backbone, features } of photos) {
      const seen = backbone === model.backbone.hash && (await head.run({ features }));
      scores.push(seen ? smokingIn({ output: seen.output }, model) : undefined);
    }
    return scores;
  },
};

export type Tasks = typeof tasks;

serveCrew(tasks);
