import type { ReactNode } from 'react';
import { PageHeader } from '../../kit.ts';

export default function TodayPage(): ReactNode {
  return <PageHeader title="Today" />;
}
