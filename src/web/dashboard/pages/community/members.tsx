import { type ReactNode, useState } from 'react';
import type { MemberRow } from '../../../../server/community/contract.ts';
import { Card, Empty, Field, Form, formatDate, Loaded, Table, useApi, useStudy } from '../../kit.ts';
import { queryOf } from './words.ts';

export function MembersTab(): ReactNode {
  const { api, href } = useStudy();
  const [search, setSearch] = useState('');
  const query = useApi<MemberRow[]>(`${api}/community/members${queryOf({ search })}`);
  return (
    <>
      <Card
        title="Find a member"
        note="To record or withdraw their opt-in, link them to a participant, or erase them."
      >
        <Form submit="Search" onSubmit={({ name }) => setSearch(name.trim())}>
          <Field label="Name in the forum" hint="Any part of it.">
            <input name="name" type="search" autoComplete="off" maxLength={200} />
          </Field>
        </Form>
      </Card>
      <Card
        title={search ? 'Closest matches' : 'Opted in or linked'}
        note="Up to 200 are listed. A search finds any other."
      >
        <Loaded query={query}>
          {(members) => (
            <Table
              label="Members"
              rows={members}
              rowKey={({ name }) => name}
              pageSize={15}
              columns={[
                {
                  header: 'Member',
                  cell: ({ name }) => <a href={href('community', 'members', name)}>{name}</a>,
                },
                { header: 'Opted in', cell: ({ optedIn }) => (optedIn ? formatDate(optedIn.time) : 'No') },
                { header: 'Participant', cell: ({ participant }) => participant ?? '–' },
              ]}
              empty={
                search ? (
                  <Empty title="No such member">A member can be found once one of their posts is here.</Empty>
                ) : (
                  <Empty title="Nobody has opted in">
                    Ask in your forum who would like the team to notice when they may need support. Then find
                    each one above, and record how they agreed.
                  </Empty>
                )
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
