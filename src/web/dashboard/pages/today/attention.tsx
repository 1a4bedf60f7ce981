import { type ReactNode, useState } from 'react';
import type { ConcernKind, PersonRow } from '../../../../server/monitoring/attention.node.ts';
import { Card, Empty, formatAgo, Table } from '../../kit.ts';
import { Choice } from './choice.tsx';
import { CONCERN_LABELS, ConcernBadge, PersonLink } from './words.tsx';

const KINDS = Object.keys(CONCERN_LABELS) as ConcernKind[];

function rank({ concerns }: PersonRow): number {
  return KINDS.indexOf(concerns[0].kind);
}

export function Attention({ people, now }: { people: PersonRow[]; now: number }): ReactNode {
  const [chosen, choose] = useState<ConcernKind | 'all'>('all');
  const all = people
    .filter(({ concerns }) => concerns.length > 0)
    .sort((a, b) => rank(a) - rank(b) || b.concerns.length - a.concerns.length);
  const having = (kind: ConcernKind): PersonRow[] =>
    all.filter(({ concerns }) => concerns.some((own) => own.kind === kind));
  const kinds = KINDS.filter((kind) => having(kind).length > 0);
  const kind = kinds.find((own) => own === chosen);
  return (
    <Card title="Needs attention">
      {kinds.length > 1 && (
        <Choice
          label="Reason"
          value={kind ?? 'all'}
          onChange={choose}
          options={[
            ['all', `All · ${all.length}`],
            ...kinds.map((own) => [own, `${CONCERN_LABELS[own][0]} · ${having(own).length}`] as const),
          ]}
        />
      )}
      <Table
        stacks
        key={kind}
        label="People who need attention"
        rows={kind ? having(kind) : all}
        rowKey={({ participant }) => participant}
        pageSize={8}
        empty={
          <Empty title="Nobody needs attention">
            People appear here when they go silent or keep lapsing, or their sensors, pushes or uploads fail.
          </Empty>
        }
        columns={[
          { header: 'Participant', cell: ({ participant }) => <PersonLink id={participant} /> },
          {
            header: 'Why',
            wide: true,
            cell: ({ concerns }) =>
              concerns.map(({ kind, detail }) => (
                <p key={kind} className="concern">
                  <ConcernBadge kind={kind} /> {detail}
                </p>
              )),
          },
          {
            header: 'Last report',
            cell: ({ lastReport }) => (lastReport === null ? 'Never' : formatAgo(lastReport, now)),
            sort: ({ lastReport }) => lastReport ?? 0,
          },
        ]}
      />
    </Card>
  );
}
