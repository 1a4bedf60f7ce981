import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function TrialPage(): ReactNode {
  return <PageHeader title="Trial" />;
}
