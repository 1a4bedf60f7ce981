// What Today and a participant's page both show.
import type { ReactNode } from 'react';
import { percent, whole } from '../../../../core/text.ts';
import { DAY } from '../../../../core/time.ts';
import type { ConcernKind, PersonRow } from '../../../../server/monitoring/attention.node.ts';
import type { Completion } from '../../../../server/monitoring/progress.ts';
import { Badge, formatDate, type Tone, useStudy } from '../../kit.ts';

/** The most pressing first. */
export const CONCERN_LABELS: Record<ConcernKind, [label: string, tone: Tone]> = {
  lapses: ['Repeated lapses', 'danger'],
  silent: ['Gone silent', 'caution'],
  push: ['Push failing', 'caution'],
  rejected: ['Rejected uploads', 'info'],
  sensors: ['Sensors stopped', 'info'],
};

export const PHASE_LABELS: Record<PersonRow['phase'], string> = {
  baseline: 'Baseline',
  quit_window: 'Quit window',
  after_quit: 'After quitting',
  finished: 'Finished',
  withdrawn: 'Withdrawn',
};

export function isTakingPart({ phase }: Pick<PersonRow, 'phase'>): boolean {
  return phase !== 'finished' && phase !== 'withdrawn';
}

export function ConcernBadge({ kind }: { kind: ConcernKind }): ReactNode {
  const [label, tone] = CONCERN_LABELS[kind];
  return <Badge tone={tone}>{label}</Badge>;
}

/** An analyst cannot open a person's page. */
export function PersonLink({ id }: { id: string }): ReactNode {
  const { canManage, href } = useStudy();
  if (!canManage) return <span className="mono nowrap">{id}</span>;
  return (
    <a className="mono nowrap" href={href('participants', id)}>
      {id}
    </a>
  );
}

export function shareOf({ asked, answered }: Completion): number | undefined {
  return asked > 0 ? answered / asked : undefined;
}

export function Completed({ of }: { of: Completion }): ReactNode {
  if (of.asked === 0) return <span className="soft">–</span>;
  return (
    <>
      {percent(of.answered / of.asked)}{' '}
      <small className="soft nowrap out-of">
        {whole(of.answered)} of {whole(of.asked)}
      </small>
    </>
  );
}

/** `day` is a local date, as days since 1970. */
export function formatDay(day: number): string {
  return formatDate(day * DAY, 'UTC');
}
