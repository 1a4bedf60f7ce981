import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function ExportPage(): ReactNode {
  return <PageHeader title="Export" />;
}
