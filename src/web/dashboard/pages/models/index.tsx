import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function ModelsPage(): ReactNode {
  return <PageHeader title="Models" />;
}
