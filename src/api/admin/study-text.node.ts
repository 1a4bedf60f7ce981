// A protocol as its authors write it, for the command and the dashboard alike.
import { stringify } from 'yaml';
import { UnlitError } from '../../core/errors.ts';
import { saveProtocol } from '../../store/amending.node.ts';
import { activeModels, addModel } from '../../store/models.node.ts';
import { isDemo } from '../../store/staff-links.node.ts';
import type { Store } from '../../store/store.node.ts';
import type { Db } from '../../store/tables.ts';
import type { Change } from '../../store/trials.node.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import type { backboneFiles } from './backbone.node.ts';

export interface SavedStudy {
  id: string;
  version: number;
  changed: boolean;
}

interface Saving {
  protocol: Protocol;
  text: string;
  /** Called only for a study that takes photo features. `inUse` is whether it already has a backbone. */
  backbone(inUse: boolean): ReturnType<typeof backboneFiles> | undefined;
  /** Runs first in the transaction, and may refuse. */
  check?(db: Db): Promise<void>;
}

export async function saveStudyText(
  store: Store,
  { protocol, text, backbone, check }: Saving,
  change: Change,
): Promise<SavedStudy> {
  const { id } = protocol;
  const inUse = (await activeModels(store.db, id)).find(({ kind }) => kind === 'backbone');
  const wanted = protocol.consent.kinds.photo_features ? await backbone(inUse !== undefined) : undefined;
  if (inUse && wanted && inUse.outputs[0] !== wanted.identity)
    throw new UnlitError(
      'bad-input',
      'This study already has another backbone, and features of two cannot be compared.',
      'Leave out --backbone, or give the study a new id.',
    );
  const saved = await store.db.transaction().execute(async (db) => {
    await check?.(db);
    if (!protocol.simulated && (await isDemo(db)))
      throw new UnlitError(
        'bad-input',
        'This is a demo, which opens without a password, so it holds only simulated studies.',
        'Keep a real study in another data folder.',
      );
    const result = await saveProtocol(db, protocol, change);
    await db
      .insertInto('protocol_texts')
      .values({ study: id, text })
      .onConflict((on) => on.column('study').doUpdateSet({ text }))
      .execute();
    return result;
  });
  if (wanted && !inUse)
    await addModel(
      store,
      id,
      { kind: 'backbone', outputs: [wanted.identity] },
      wanted.files,
      change.actor,
      change.now,
    );
  return { id, ...saved };
}

/**
 * As it was written, if that still means the same. A later Unlit may have other defaults, such as its messages,
 * which an edit of something else must not bring in.
 */
export async function textOf(db: Db, protocol: Protocol): Promise<string> {
  const row = await db
    .selectFrom('protocol_texts')
    .select('text')
    .where('study', '=', protocol.id)
    .executeTakeFirst();
  return row && means(row.text, protocol) ? row.text : stringify(protocol);
}

function means(text: string, protocol: Protocol): boolean {
  try {
    return JSON.stringify(readProtocol(text, 'study.yaml')) === JSON.stringify(protocol);
  } catch {
    return false;
  }
}
