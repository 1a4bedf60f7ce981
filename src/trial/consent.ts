import type { ConsentKind, Protocol } from './protocol.ts';

/** A kind of data is collected only where the study asks for it and the person agrees. */
export function mayCollect(
  { protocol, consent }: { protocol: Protocol; consent: { kinds: readonly ConsentKind[] } },
  kind: ConsentKind,
): boolean {
  if (kind === 'photos' && !protocol.privacy.upload_photos) return false;
  return Boolean(protocol.consent.kinds[kind]) && consent.kinds.includes(kind);
}
