import type { ParticipantState } from '../../../server/contract.ts';
import { mayCollect } from '../../../trial/consent.ts';
import type { PhoneRecord } from '../../../trial/uploads.ts';
import type { Photo } from './database.ts';

type Agreement = Pick<ParticipantState, 'protocol' | 'consent' | 'status'>;

export function mustConsentAgain({ protocol, consent }: Agreement): boolean {
  return consent.version < protocol.consent.version;
}

export function allowedPhoto(agreement: Agreement, photo: Photo | undefined): Photo | undefined {
  const features = mayCollect(agreement, 'photo_features') ? photo?.features : undefined;
  const jpeg = mayCollect(agreement, 'photos') ? photo?.jpeg : undefined;
  return features || jpeg ? { features, jpeg } : undefined;
}

/** What may leave the phone now: consent can be taken back while a record waits. */
export function allowedPart(agreement: Agreement, record: PhoneRecord): PhoneRecord | undefined {
  if (record.kind === 'motion')
    return agreement.status === 'active' && mayCollect(agreement, 'motion') ? record : undefined;
  return record.kind === 'answers' ? { ...record, photo: allowedPhoto(agreement, record.photo) } : record;
}
