import type { ReactNode } from 'react';
import { counted, whole } from '../../../../core/text.ts';
import { DAY } from '../../../../core/time.ts';
import type { MemberDetail } from '../../../../server/community/contract.ts';
import {
  ask,
  Badge,
  Card,
  Columns,
  Confirm,
  formatDate,
  go,
  Loaded,
  PageHeader,
  Table,
  useApi,
  useStudy,
} from '../../kit.ts';
import { LinkCard, OptInCard } from './agreements.tsx';
import { RecommendedPosts } from './recommendations.tsx';
import { CODES, queryOf, STAGES } from './words.ts';

const ENDINGS = { relapse: 'A relapse', restart: 'A new start' };

function Guess({ stage, attempts, recent }: NonNullable<MemberDetail['guess']>): ReactNode {
  return (
    <>
      <Card
        title={`Stage: ${STAGES[stage].name.toLowerCase()}`}
        note="As of their last clear post. Silence since then says nothing."
        actions={<Badge tone="info">A model’s guess</Badge>}
      >
        <Table
          label="Attempts to quit"
          rows={attempts.toReversed()}
          pageSize={5}
          columns={[
            {
              header: 'Quit',
              cell: ({ started, isStated }) => `${isStated ? '' : 'By '}${formatDate(started)}`,
            },
            { header: 'Last said so', cell: ({ lastSeen }) => formatDate(lastSeen) },
            {
              header: 'Days',
              numeric: true,
              cell: ({ started, lastSeen }) => whole((lastSeen - started) / DAY),
            },
            { header: 'Ended by', cell: ({ ending }) => (ending ? ENDINGS[ending] : '–') },
          ]}
          empty={<p>No post shows an attempt to quit.</p>}
        />
      </Card>
      <Card title="Latest posts">
        <ul className="post-list">
          {recent.map(({ id, time, excerpt, status, isLabel }) => (
            <li key={id}>
              <div className="row">
                <span className="soft">{formatDate(time)}</span>
                {status && (
                  <Badge tone={CODES[status].tone}>
                    {isLabel ? 'Label' : 'Guess'}: {CODES[status].name.toLowerCase()}
                  </Badge>
                )}
              </div>
              <p>{excerpt}</p>
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}

export function MemberPage({ name }: { name: string }): ReactNode {
  const { api, href } = useStudy();
  const path = `${api}/community/member${queryOf({ name })}`;
  const query = useApi<MemberDetail>(path);
  const back = { href: href('community', 'members'), label: 'Members' };
  return (
    <>
      <PageHeader
        title={name}
        back={back}
        lead={query.data && `A member of the forum, with ${counted(query.data.posts, 'post')} here.`}
        actions={
          query.data && (
            <Confirm
              label="Erase member"
              look="danger"
              title="Erase this member?"
              confirm="Erase"
              onConfirm={() => ask('DELETE', path).then(() => go(back.href))}
            >
              <p>
                Their name, posts and the labels of those posts are erased from this server, and no import
                brings those posts back. The forum itself is not changed, and anything they write later
                arrives as usual.
              </p>
            </Confirm>
          )
        }
      />
      <Loaded query={query}>
        {({ guess, ...member }) => (
          <>
            <Columns>
              <OptInCard {...member} />
              <LinkCard {...member} />
            </Columns>
            {guess && (
              <>
                <Guess {...guess} />
                <RecommendedPosts title="Posts that may help them" reader={{ name }} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
