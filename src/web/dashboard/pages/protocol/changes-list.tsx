import type { ReactNode } from 'react';
import { differences } from './changes.ts';

export function Changes({ before, after }: { before: object; after: object }): ReactNode {
  const found = differences(before, after);
  if (found.length === 0) return <p className="soft">No setting differs.</p>;
  return (
    <dl className="changes">
      {found.map((own) => (
        <div key={own.key}>
          <dt className="mono">{own.key}</dt>
          {own.before !== undefined && (
            <dd className="danger">
              <span className="unseen">Was: </span>
              <del>{own.before || 'none'}</del>
            </dd>
          )}
          {own.after !== undefined && (
            <dd className="good">
              <span className="unseen">Now: </span>
              <ins>{own.after || 'none'}</ins>
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}
