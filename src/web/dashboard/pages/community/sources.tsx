import type { ReactNode } from 'react';
import { counted, whole } from '../../../../core/text.ts';
import { SECOND } from '../../../../core/time.ts';
import type { Sources } from '../../../../server/community/contract.ts';
import { Badge, Card, Columns, formatDateTime, Loaded, useApi, useStudy } from '../../kit.ts';
import { ImportCard } from './importing.tsx';
import { WebhookCard } from './webhook.tsx';

const STATES = {
  waiting: <Badge tone="info">Importing…</Badge>,
  done: <Badge tone="good">Done</Badge>,
  failed: <Badge tone="danger">Failed</Badge>,
};

function Import({ created, actor, files, state, report, problem }: Sources['imports'][number]): ReactNode {
  return (
    <li>
      <div className="row">
        {STATES[state]}
        <strong>{files.length === 1 ? files[0] : counted(files.length, 'file')}</strong>
        <span className="soft">
          {actor}, {formatDateTime(created)}
        </span>
      </div>
      {problem && <p className="fault">{problem}</p>}
      {report && (
        <>
          <p>
            {counted(report.added, 'post')} added, {whole(report.updated)} updated and{' '}
            {whole(report.unchanged)} already here.
          </p>
          <p className="soft paragraphs">
            {[
              ...Object.entries(report.remarks).map(([what, count]) => `${whole(count)} ${what}.`),
              ...report.notes,
            ].join('\n')}
          </p>
        </>
      )}
    </li>
  );
}

export function SourcesTab(): ReactNode {
  const query = useApi<Sources>(`${useStudy().api}/community/sources`, { refreshMs: 2 * SECOND });
  return (
    <Loaded query={query}>
      {({ webhook, limits, imports }) => (
        <>
          <Columns>
            <WebhookCard webhook={webhook} />
            <ImportCard limits={limits} />
          </Columns>
          {imports.length > 0 && (
            <Card title="Latest imports">
              <ul className="post-list" aria-live="polite">
                {imports.map((own) => (
                  <Import key={own.id} {...own} />
                ))}
              </ul>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
