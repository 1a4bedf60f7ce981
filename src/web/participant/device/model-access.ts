import type { ParticipantState } from '../../../server/contract.ts';
import { callAsMe } from '../data/account.ts';
import type { ModelAccess } from '../models/index.ts';

const fetchFile: ModelAccess['fetchFile'] = (model, file) =>
  callAsMe('GET', `/models/${encodeURIComponent(model)}/${file}`, { patient: true });

export function modelAccess(state: ParticipantState): ModelAccess {
  return { state, fetchFile };
}
