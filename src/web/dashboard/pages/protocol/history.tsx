import { type ReactNode, useState } from 'react';
import type { ProtocolSource } from '../../../../server/accounts/protocols.node.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { Badge, Card, formatDateTime, Loaded, useApi, useStudy } from '../../kit.ts';
import { Changes } from './changes-list.tsx';

function Changed({ version }: { version: number }): ReactNode {
  const { api } = useStudy();
  const earlier = useApi<Protocol>(`${api}/protocol/${version - 1}`);
  const later = useApi<Protocol>(`${api}/protocol/${version}`);
  return (
    <Loaded query={earlier}>
      {(before) => <Loaded query={later}>{(after) => <Changes before={before} after={after} />}</Loaded>}
    </Loaded>
  );
}

function Version({
  version,
  time,
  actor,
  reason,
  isCurrent,
}: ProtocolSource['history'][number] & { isCurrent: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isCurrent);
  return (
    <Card
      title={`Version ${version}`}
      note={`${version === 1 ? 'Created' : 'Saved'} ${formatDateTime(time)}${actor ? ` by ${actor}` : ''}`}
      actions={
        <>
          {reason && <Badge tone="caution">Amendment</Badge>}
          {isCurrent && <Badge tone="good">In use</Badge>}
        </>
      }
    >
      {reason && <p className="paragraphs">{reason}</p>}
      {version > 1 && (
        <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>What changed</summary>
          {isOpen && <Changed version={version} />}
        </details>
      )}
    </Card>
  );
}

export function History({ history }: Pick<ProtocolSource, 'history'>): ReactNode {
  return history.map((own, index) => <Version key={own.version} {...own} isCurrent={index === 0} />);
}
