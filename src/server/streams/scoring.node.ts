import type { Crew } from '../../signals/crew.node.ts';
import type { Db, Tables } from '../../store/tables.ts';
import type { Scored, Waiting } from './queue.ts';
import type { PhotoFeatures, Tasks } from './worker.node.ts';

export interface Scoring {
  db: Db;
  crew: Crew<Tasks>;
  /** Of the study's risk model. */
  folder: string;
}

/** A window that has its score keeps it: later readings of that window are not waited for. */
async function scoreBefore(db: Db, { participant, source, item }: Waiting): Promise<Scored['score']> {
  return db
    .selectFrom('scores')
    .select(['time', 'value'])
    .where((is) => is.and({ participant, source, time: Number(item) }))
    .executeTakeFirst();
}

export async function scoreWindows({ db, crew, folder }: Scoring, batch: Waiting[]): Promise<Scored[]> {
  const done: Scored[] = [];
  const people = new Map<string, { windows: Waiting[]; chunks: Map<string, Tables['chunks']> }>();
  for (const waiting of batch) {
    const { participant, since, item } = waiting;
    const score = await scoreBefore(db, waiting);
    if (score) {
      done.push({ waiting, score });
      continue;
    }
    const own = people.get(participant) ?? { windows: [] as Waiting[], chunks: new Map() };
    people.set(participant, own);
    own.windows.push(waiting);
    const chunks = await db
      .selectFrom('chunks')
      .selectAll()
      .where('participant', '=', participant)
      .where('time', '>=', since)
      .where('time', '<', Number(item))
      .execute();
    for (const chunk of chunks) own.chunks.set(chunk.id, chunk);
  }
  const stretches = Array.from(people.values(), ({ windows, chunks }) => ({
    chunks: [...chunks.values()],
    ends: windows.map(({ item }) => Number(item)),
  }));
  const values = (await crew.run('windows', { folder, stretches }, 1)).flat();
  const fresh = [...people.values()].flatMap(({ windows }) => windows);
  return done.concat(
    fresh.map((waiting, index) => {
      const value = values[index];
      return { waiting, score: value === undefined ? undefined : { time: Number(waiting.item), value } };
    }),
  );
}

export async function scorePhotos({ db, crew, folder }: Scoring, batch: Waiting[]): Promise<Scored[]> {
  const photos: (PhotoFeatures & { time: number; waiting: Waiting })[] = [];
  for (const waiting of batch) {
    const found = await db
      .selectFrom('photos')
      .innerJoin('records', (join) =>
        join.onRef('records.participant', '=', 'photos.participant').onRef('records.id', '=', 'photos.id'),
      )
      .select(['time', 'backbone', 'features'])
      .where('photos.participant', '=', waiting.participant)
      .where('photos.id', '=', waiting.item)
      .where('trigger', '!=', 'report')
      .executeTakeFirst();
    if (!found?.features || !found.backbone) continue;
    const features = new Float32Array(new Uint8Array(found.features).buffer);
    photos.push({ waiting, time: found.time, backbone: found.backbone, features });
  }
  const values = await crew.run('photos', { folder, photos }, 1);
  return batch.map((waiting) => {
    const index = photos.findIndex((photo) => photo.waiting === waiting);
    const value = values[index];
    return { waiting, score: value === undefined ? undefined : { time: photos[index].time, value } };
  });
}
