import { baseOf, readModel } from '../../signals/model-folder.node.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import { activeModels, modelFolder } from '../models.node.ts';
import type { Store } from '../store.node.ts';
import { findCommunity, NO_MODEL, setCommunity } from './communities.ts';
import { guessStatuses } from './guessing.node.ts';
import { shareScores } from './sharing.node.ts';
import { summarise } from './summary.ts';
import { refreshTimelines } from './timelines.ts';

/** Brings all that follows from posts, labels and the active model up to date. It may be cut off at any point. */
export async function refreshCommunity(store: Store, study: string, now: () => number): Promise<void> {
  const { db } = store;
  const community = await findCommunity(db, study);
  if (!community) return;
  const active = await activeModels(db, study);
  const [posts, risk] = ['posts', 'risk'].map((kind) => active.find((own) => own.kind === kind)?.id);
  const saved = posts === undefined ? undefined : await readModel(await modelFolder(store, posts));
  const model = posts ?? NO_MODEL;
  const isNewModel = community.scored_with !== model;
  if (isNewModel) await setCommunity(db, study, { scored_with: null });
  await guessStatuses(db, study, saved, isNewModel);
  await refreshTimelines(db, study);
  // A risk model that was stacked on posts needs scores from the model that it was fitted with.
  const forRisk = async (): Promise<SavedModel | undefined> =>
    (risk && baseOf(await readModel(await modelFolder(store, risk)), 'posts')) || saved;
  await shareScores(db, study, forRisk, now);
  const summary = JSON.stringify(await summarise(db, study));
  await setCommunity(db, study, { scored_with: model, refreshed: community.changes, summary, problem: null });
}
