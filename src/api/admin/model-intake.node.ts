// How a model folder enters the register, whoever made it.
import { UnlitError } from '../../core/errors.ts';
import type { RunHooks } from '../../core/progress.ts';
import { damagedModel, modelFiles, parseCard, readModel } from '../../signals/model-folder.node.ts';
import { scorer as photoScorer } from '../../signals/photos/card.ts';
import { scorer as postScorer } from '../../signals/posts/card.ts';
import { scorer as riskScorer } from '../../signals/risk/card.ts';
import { scorer as sensorScorer } from '../../signals/sensors/card.ts';
import type { SavedModel } from '../../signals/signal.node.ts';
import { addVersion, type ModelVersion, versionsOf } from '../../store/model-versions.node.ts';
import { storeModel } from '../../store/models.node.ts';
import { MODEL_KINDS, type VersionedKind } from '../../store/schema/training.ts';
import type { Store } from '../../store/store.node.ts';
import { protocolOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import type { Change } from '../../store/trials.node.ts';
import { type Evaluation, readEvaluation } from './model-evaluation.node.ts';

export interface Candidate extends Traits {
  kind: VersionedKind;
  saved: SavedModel;
  evaluation: Evaluation | undefined;
}

type Traits = Pick<ModelVersion, 'outputs' | 'horizon'>;

/** Each also checks that the card can be scored with. */
const TRAITS: Record<VersionedKind, (saved: SavedModel, evaluation?: Evaluation) => Partial<Traits>> = {
  risk: ({ card, file }) => ({ horizon: parseCard(riskScorer, card, file).horizon }),
  sensors({ card, file }, evaluation) {
    parseCard(sensorScorer, card, file);
    return { outputs: evaluation?.gist.outcome === 'beats' ? ['risk'] : [] };
  },
  photos({ card, file }, evaluation) {
    const names = parseCard(photoScorer, card, file).outputs.map(({ name }) => name);
    return { outputs: names.filter((name) => evaluation?.proven.includes(name)) };
  },
  posts({ card, file }) {
    parseCard(postScorer, card, file);
    return {};
  },
};

export async function readCandidate(
  model: string,
  report: string | undefined,
  hooks: RunHooks,
): Promise<Candidate> {
  const saved = await readModel(model);
  const kind = MODEL_KINDS.find((known) => known === saved.card.signal);
  if (!kind) throw damagedModel(saved.file, 'this Unlit does not know its signal');
  const evaluation = report === undefined ? undefined : await readEvaluation(report, saved.card, hooks);
  return { kind, saved, evaluation, outputs: [], horizon: null, ...TRAITS[kind](saved, evaluation) };
}

/** Adds it as the next version, inactive. `alongside` runs in the same transaction, and can undo it all. */
export async function registerCandidate(
  store: Store,
  study: string,
  { kind, saved, evaluation, outputs, horizon }: Candidate,
  { actor, now }: Change,
  alongside?: (db: Db, added: { id: string; version: number }) => Promise<unknown>,
): Promise<ModelVersion> {
  const isSimulated = evaluation?.gist.simulated || Object(saved.card).trainedOn?.simulated;
  if (isSimulated && !(await protocolOf(store.db, study))?.protocol.simulated)
    throw new UnlitError(
      'bad-model',
      'A model from simulated data must not be shown to real people.',
      'Use it in a study with simulated: true.',
      { file: saved.file },
    );
  const files = { ...modelFiles(saved.card, saved.graphs), ...evaluation?.files };
  return storeModel(store, study, { kind, outputs }, files, now, async (db, id) => {
    const entry = { id, kind, maker: actor, horizon, evaluation: evaluation?.gist ?? null };
    const version = await addVersion(db, study, entry, now);
    await alongside?.(db, { id, version });
    return (await versionsOf(db, study, kind))[0];
  });
}
