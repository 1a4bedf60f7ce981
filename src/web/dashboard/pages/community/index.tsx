import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function CommunityPage(): ReactNode {
  return <PageHeader title="Community" />;
}
