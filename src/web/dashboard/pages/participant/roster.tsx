import { type ReactNode, useState } from 'react';
import { countedPeople } from '../../../../core/text.ts';
import type { Roster } from '../../../../server/monitoring/today.node.ts';
import {
  Card,
  Empty,
  Field,
  formatAgo,
  formatDate,
  Loaded,
  PageHeader,
  Table,
  useApi,
  useStudy,
} from '../../kit.ts';
import { NobodyYet } from '../today/nobody.tsx';
import {
  CONCERN_LABELS,
  Completed,
  ConcernBadge,
  PersonLink,
  PHASE_LABELS,
  shareOf,
} from '../today/words.tsx';

function People({ people, now }: Roster): ReactNode {
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const rows = people.filter(({ participant, phase, concerns }) => {
    const text = [
      participant,
      PHASE_LABELS[phase],
      ...concerns.map(({ kind }) => CONCERN_LABELS[kind][0]),
    ].join(' ');
    return words.every((word) => text.toLowerCase().includes(word));
  });
  return (
    <Card>
      <Field label="Search" hint="By any part of an id, a phase, or a reason for attention such as “silent”">
        <input type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
      </Field>
      <Table
        key={search}
        label="Participants"
        stacks
        rows={rows}
        rowKey={({ participant }) => participant}
        initialOrder={{ header: 'Joined', descending: true }}
        empty={
          <Empty title="Nobody matches">
            Unlit holds no names. A person’s id is the study code in their app’s settings.
          </Empty>
        }
        columns={[
          {
            header: 'Participant',
            cell: ({ participant }) => <PersonLink id={participant} />,
            sort: ({ participant }) => participant,
          },
          {
            header: 'Phase',
            cell: ({ phase }) => <span className="nowrap">{PHASE_LABELS[phase]}</span>,
            sort: ({ phase }) => Object.keys(PHASE_LABELS).indexOf(phase),
          },
          {
            header: 'Joined',
            cell: ({ joined }) => <span className="nowrap">{formatDate(joined)}</span>,
            sort: ({ joined }) => joined,
          },
          {
            header: 'Last report',
            cell: ({ lastReport }) => (
              <span className="nowrap">{lastReport === null ? 'Never' : formatAgo(lastReport, now)}</span>
            ),
            sort: ({ lastReport }) => lastReport ?? 0,
          },
          {
            header: 'Surveys answered',
            cell: ({ completion }) => <Completed of={completion} />,
            sort: ({ completion }) => shareOf(completion),
          },
          {
            header: 'Attention',
            cell: ({ concerns }) => (
              <div className="row">
                {concerns.map(({ kind }) => (
                  <ConcernBadge key={kind} kind={kind} />
                ))}
              </div>
            ),
            sort: ({ concerns }) => -concerns.length,
          },
        ]}
      />
    </Card>
  );
}

export function RosterPage(): ReactNode {
  const query = useApi<Roster>(`${useStudy().api}/roster`);
  return (
    <>
      <PageHeader title="Participants" lead={query.data && countedPeople(query.data.people.length)} />
      <Loaded query={query}>
        {(roster) => (roster.people.length > 0 ? <People {...roster} /> : <NobodyYet />)}
      </Loaded>
    </>
  );
}
