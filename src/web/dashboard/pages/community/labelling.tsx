import type { ReactNode } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { STATUSES } from '../../../../core/records.ts';
import { counted, fixed, percent, whole } from '../../../../core/text.ts';
import { MINUTE } from '../../../../core/time.ts';
import type { Labelling, Overview } from '../../../../server/community/contract.ts';
import { Card, Facts, Loaded, Stat, Stats, Table, useApi, useStudy } from '../../kit.ts';
import { QueueCard } from './queue.tsx';
import { CODES } from './words.ts';

function kappaOf({ kappa, interval }: Labelling['agreement']): string {
  return kappa === null || !interval
    ? '–'
    : `${fixed(kappa, 2)} (${fixed(interval[0], 2)} to ${fixed(interval[1], 2)})`;
}

function Progress({ own, awaitingSecond, awaitingThird, settled, agreement, pairs }: Labelling): ReactNode {
  const { href } = useStudy();
  return (
    <>
      <Stats>
        <Stat label="Your labels" value={whole(own)} />
        <Stat label="Need a second coder" value={whole(awaitingSecond)} />
        <Stat label="Need a tie-breaker" value={whole(awaitingThird)} />
        <Stat
          label="Cohen’s kappa"
          value={fixed(agreement.kappa ?? Number.NaN, 2)}
          note={`Over ${counted(agreement.posts, 'post')}`}
        />
      </Stats>
      <Card
        title={counted(sum(Object.values(settled)), 'settled label')}
        note="Training learns from these. An edited post loses its labels, and is labelled again."
        actions={
          <a className="button" href={href('models', 'posts')}>
            Train a model
          </a>
        }
      >
        <Facts items={STATUSES.map((status) => [CODES[status].name, whole(settled[status])])} />
      </Card>
      <Card
        title="Agreement between coders"
        note="Kappa is agreement beyond chance, before any tie is broken: 1 is perfect and 0 is none. Expect less on the posts that a model finds hard."
      >
        <Table<Labelling['pairs'][number]>
          label="Agreement of each pair of coders"
          rows={pairs}
          columns={[
            { header: 'Coders', cell: ({ coders }) => coders.join(' and ') },
            { header: 'Posts', numeric: true, cell: ({ posts }) => whole(posts) },
            { header: 'Agreed', numeric: true, cell: ({ observed }) => percent(observed ?? Number.NaN) },
            { header: 'Kappa (95% interval)', numeric: true, cell: kappaOf },
          ]}
          empty={<p>No post has two labels yet. A colleague with their own account gets yours first.</p>}
        />
      </Card>
    </>
  );
}

export function LabellingTab({ overview }: { overview: Overview }): ReactNode {
  // Not after each label, or a coder could tell from the figures what the other had said.
  const query = useApi<Labelling>(`${useStudy().api}/community/labels`, { refreshMs: MINUTE });
  return (
    <>
      <QueueCard hasModel={overview.model !== null} />
      <Loaded query={query}>{(labelling) => <Progress {...labelling} />}</Loaded>
    </>
  );
}
