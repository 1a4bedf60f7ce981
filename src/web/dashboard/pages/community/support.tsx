import type { ReactNode } from 'react';
import type { Support } from '../../../../server/community/contract.ts';
import { Badge, Card, Empty, Facts, formatDate, Loaded, Table, useApi, useStudy } from '../../kit.ts';
import { STAGES } from './words.ts';

export function SupportCard(): ReactNode {
  const { api, href } = useStudy();
  const query = useApi<Support>(`${api}/community/support`);
  return (
    <Card
      title="Who may need support now"
      note="From recent posts. It can be wrong, so read what someone wrote before you write to them."
      actions={<Badge tone="info">A model’s guess</Badge>}
    >
      <Loaded query={query}>
        {({ days, members, others, step }) => (
          <>
            <Table
              label="Members who may need support"
              rows={members}
              rowKey={({ name }) => name}
              pageSize={8}
              columns={[
                {
                  header: 'Member',
                  cell: ({ name }) => <a href={href('community', 'members', name)}>{name}</a>,
                },
                {
                  header: 'Stage',
                  cell: ({ stage }) => <Badge tone={STAGES[stage].tone}>{STAGES[stage].name}</Badge>,
                },
                { header: 'As of', cell: ({ lastClear }) => formatDate(lastClear) },
              ]}
              empty={
                <Empty
                  title="Nobody to name"
                  action={<a href={href('community', 'members')}>Record an opt-in</a>}
                >
                  Only members who opted in are named, and none of them seems to have needed support in the
                  last {days} days.
                </Empty>
              }
            />
            <h3>Members who have not opted in</h3>
            <Facts
              items={others.map(({ stage, atLeast }) => [
                STAGES[stage].name,
                atLeast === 0 ? `Fewer than ${step}` : `${atLeast} to ${atLeast + step - 1}`,
              ])}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
