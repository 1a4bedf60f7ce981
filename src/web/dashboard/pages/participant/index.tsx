import type { ReactNode } from 'react';
import { Empty, PageHeader, type PageProps, useStudy } from '../../kit.ts';
import { PersonPage } from './person.tsx';
import { RosterPage } from './roster.tsx';

export default function ParticipantPage({ path: [id] }: PageProps): ReactNode {
  const { canManage, href } = useStudy();
  if (id === undefined) return <RosterPage />;
  if (canManage) return <PersonPage key={id} id={id} />;
  return (
    <>
      <PageHeader title={id} back={{ href: href('participants'), label: 'Participants' }} />
      <Empty title="Only a coordinator can open a person’s page">An admin can give you that role.</Empty>
    </>
  );
}
