import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function ParticipantsPage(): ReactNode {
  return <PageHeader title="Participants" />;
}
