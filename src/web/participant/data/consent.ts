import type { ParticipantState } from '../../../server/contract.ts';
import type { ConsentKind } from '../../../trial/protocol.ts';
import type { PhoneRecord } from '../../../trial/uploads.ts';
import type { Photo } from './database.ts';

type Agreement = Pick<ParticipantState, 'protocol' | 'consent' | 'status'>;

export function mustConsentAgain({ protocol, consent }: Agreement): boolean {
  return consent.version < protocol.consent.version;
}

/** A kind of data is collected only where the study asks for it and the person agrees. */
export function allows({ protocol, consent }: Agreement, kind: ConsentKind): boolean {
  if (kind === 'photos' && !protocol.privacy.upload_photos) return false;
  return Boolean(protocol.consent.kinds[kind]) && consent.kinds.includes(kind);
}

export function allowedPhoto(agreement: Agreement, photo: Photo | undefined): Photo | undefined {
  const features = allows(agreement, 'photo_features') ? photo?.features : undefined;
  const jpeg = allows(agreement, 'photos') ? photo?.jpeg : undefined;
  return features || jpeg ? { features, jpeg } : undefined;
}

/** What may leave the phone now: consent can be taken back while a record waits. */
export function allowedPart(agreement: Agreement, record: PhoneRecord): PhoneRecord | undefined {
  if (record.kind === 'motion')
    return agreement.status === 'active' && allows(agreement, 'motion') ? record : undefined;
  return record.kind === 'answers' ? { ...record, photo: allowedPhoto(agreement, record.photo) } : record;
}
