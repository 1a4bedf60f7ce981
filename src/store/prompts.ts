import type { Db, Tables } from './tables.ts';

/** The `survey` of a prompt that carries a message of support. */
export const MESSAGE_ONLY = '';

type Key = Pick<Tables['prompts'], 'participant' | 'id'>;

export function selectPrompt(db: Db, { participant, id }: Key) {
  return db.selectFrom('prompts').where('participant', '=', participant).where('id', '=', id);
}

export function updatePrompt(db: Db, { participant, id }: Key) {
  return db.updateTable('prompts').where('participant', '=', participant).where('id', '=', id);
}
