import { type ReactNode, useState } from 'react';
import { whole } from '../../../../core/text.ts';
import type { Overview } from '../../../../server/community/contract.ts';
import { Card, Empty, Notice, Stat, Stats, useStudy } from '../../kit.ts';
import { SupportCard } from './support.tsx';
import { WeeksCard } from './weeks.tsx';

function NoPosts({ updating }: { updating: boolean }): ReactNode {
  const { canManage, href } = useStudy();
  if (updating) return <Notice>Reading the posts. This page will fill by itself.</Notice>;
  return (
    <Empty
      title="No posts yet"
      action={
        canManage && (
          <a className="button primary" href={href('community', 'sources')}>
            Add your forum
          </a>
        )
      }
    >
      A coordinator can connect a Discourse forum, or import posts from a file. Coders then label a few
      hundred, and a model learns from them to read the rest.
    </Empty>
  );
}

function NoModel({ labelled }: { labelled: number }): ReactNode {
  const { href } = useStudy();
  return (
    <Card title="No model reads these posts yet" note="Until one does, only labelled posts have a status.">
      <ol className="stack">
        <li>
          <a href={href('community', 'labelling')}>Label posts</a> with a colleague. A useful model needs a
          few hundred, and you have {whole(labelled)}.
        </li>
        <li>
          <a href={href('models', 'posts')}>Train a posts model</a>, read its report, and activate it.
        </li>
        <li>Come back here to see every post’s status, and who may need support.</li>
      </ol>
    </Card>
  );
}

export function OverviewTab({ overview }: { overview: Overview }): ReactNode {
  const { canManage, href } = useStudy();
  const { posts, members, labelled, model, updating, problem, weeks } = overview;
  // The list is audited, so it is read again only once: when the work that was going on at first is done.
  const [wasCurrent, setWasCurrent] = useState(!updating);
  if (!updating && !wasCurrent) setWasCurrent(true);
  if (posts === 0) return <NoPosts updating={updating && !problem} />;
  return (
    <>
      <Stats>
        <Stat label="Posts" value={whole(posts)} note={updating && !problem ? 'Updating…' : undefined} />
        <Stat label="Members who posted" value={whole(members)} />
        <Stat label="Labelled posts" value={whole(labelled)} />
        <Stat
          label="Model version"
          value={model === null ? 'None' : model}
          note={<a href={href('models', 'posts')}>{model === null ? 'Train one' : 'How good is it?'}</a>}
        />
      </Stats>
      {model === null && <NoModel labelled={labelled} />}
      {model !== null && canManage && <SupportCard key={String(wasCurrent)} />}
      <WeeksCard weeks={weeks} hasModel={model !== null} />
    </>
  );
}
