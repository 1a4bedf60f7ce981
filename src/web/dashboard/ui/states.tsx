import type { ReactNode } from 'react';
import { reloadAll } from '../data/api.ts';
import type { Query } from '../data/use-api.ts';
import { Button } from './controls.tsx';
import { Notice } from './layout.tsx';

/** Says why there is nothing, and what would put something there. */
export function Empty({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p className="soft">{children}</p>}
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status">
      Loading…
    </div>
  );
}

export function Failure({ error, retry = reloadAll }: { error: Error; retry?(): void }): ReactNode {
  return (
    <Notice tone="danger">
      <div className="row spread">
        {error.message}
        <Button small onClick={retry}>
          Try again
        </Button>
      </div>
    </Notice>
  );
}

/** Shows a query's loading and error states, and then its data. */
export function Loaded<Data>({
  query: { data, error },
  children,
}: {
  query: Query<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  return (
    <>
      {error && <Failure error={error} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
