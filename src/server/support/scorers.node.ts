import { parseCard, readModel } from '../../signals/model-folder.node.ts';
import { type Scorer, scorer as scorerSchema } from '../../signals/risk/card.ts';
import { activeModels, modelFolder } from '../../store/models.node.ts';
import type { Store } from '../../store/store.node.ts';
import type { Db } from '../../store/tables.ts';
import { UNFITTED } from '../../trial/support/decide.ts';

export interface ActiveScorer {
  id: string;
  scorer?: Scorer;
}

/** Gives the risk model that a study has in use. */
export type Scorers = (db: Db, study: string) => Promise<ActiveScorer>;

export function scorersIn(store: Store): Scorers {
  const loaded = new Map<string, ActiveScorer>();
  return async (db, study) => {
    const id = (await activeModels(db, study)).find(({ kind }) => kind === 'risk')?.id;
    if (!id) return { id: UNFITTED };
    if (loaded.get(study)?.id !== id) {
      const { card, file } = await readModel(await modelFolder(store, id));
      loaded.set(study, { id, scorer: parseCard(scorerSchema, card, file) });
    }
    return loaded.get(study) as ActiveScorer;
  };
}
