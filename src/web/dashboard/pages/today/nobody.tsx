import type { ReactNode } from 'react';
import { Empty, useStudy } from '../../kit.ts';

export function NobodyYet(): ReactNode {
  const { canManage, href } = useStudy();
  const invite = (
    <a className="button primary" href={href('invitations')}>
      Invite people
    </a>
  );
  return (
    <Empty title="Nobody has joined yet" action={canManage && invite}>
      People appear here as soon as they use an invitation.
    </Empty>
  );
}
