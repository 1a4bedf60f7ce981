// Scores the sensor windows and photos that have come in, with the base models of each study's risk model.

import { messageOf } from '../../core/errors.ts';
import { giveWay } from '../../core/giving-way.node.ts';
import { Crew } from '../../signals/crew.node.ts';
import { baseOf, readModel } from '../../signals/model-folder.node.ts';
import { STREAMS, type Stream } from '../../signals/risk/cues.ts';
import { activeModels, modelFolder } from '../../store/models.node.ts';
import type { Chore, Feature, Services } from '../route.ts';
import { kindsWaiting, nextWaiting, settle, type Waiting } from './queue.ts';
import { scorePhotos, scoreWindows } from './scoring.node.ts';
import type { Tasks } from './worker.node.ts';

const NAME = 'streams';
const BATCH = 50;
/** Of one study and stream. Then the others get their turn, and a server that is stopping can stop. */
const BATCHES_A_RUN = 40;

function scoring({ store, now, wake, log }: Services): Chore {
  const { db } = store;
  const streamsOfModel = new Map<string, Stream[]>();
  let crew: Crew<Tasks> | undefined;

  const startCrew = (): Crew<Tasks> => {
    const started = new Crew<Tasks>('#streams-worker', { jobs: 1 });
    started.open([], 0);
    return started;
  };
  const close = async (): Promise<void> => {
    await crew?.close();
    crew = undefined;
  };

  /** The folder of the study's risk model, if that reads this stream. */
  async function folderFor(study: string, source: Stream): Promise<string | undefined> {
    const id = (await activeModels(db, study)).find(({ kind }) => kind === 'risk')?.id;
    if (!id) return undefined;
    const folder = await modelFolder(store, id);
    if (!streamsOfModel.has(id)) {
      const saved = await readModel(folder);
      streamsOfModel.set(
        id,
        STREAMS.filter((stream) => baseOf(saved, stream)),
      );
    }
    return streamsOfModel.get(id)?.includes(source) ? folder : undefined;
  }

  async function drain(study: string, source: Waiting['source']): Promise<void> {
    const folder = await folderFor(study, source);
    for (let batches = 0; batches < BATCHES_A_RUN; batches++) {
      const batch = await nextWaiting(db, study, source, now(), BATCH);
      let scored = batch.map((waiting) => ({ waiting }));
      if (folder) {
        crew ??= startCrew();
        scored = await (source === 'sensors' ? scoreWindows : scorePhotos)({ db, crew, folder }, batch);
      }
      await settle(db, scored, now(), folder !== undefined && source === 'sensors');
      if (batch.length < BATCH) return;
      await giveWay();
    }
    wake(NAME);
  }

  return {
    name: NAME,
    close,
    async run() {
      for (const { study, source } of await kindsWaiting(db, now()))
        await drain(study, source).catch((error) => {
          // The rows stay queued for a new process, and one study's damaged model stops no other's scores.
          log('error', { job: NAME, study, error: messageOf(error) });
          return close();
        });
    },
  };
}

export const streams: Feature = { chores: (services) => [scoring(services)] };
