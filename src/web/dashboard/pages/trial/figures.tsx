import { type ReactNode, useEffect, useState } from 'react';
import { Empty, formatDateTime, Loaded, type Query, useApi } from '../../kit.ts';

interface View<Shown> {
  time: number | null;
  updating: boolean;
  figures: Shown | null;
}

const RETRY_MS = 2000;

/** Asks again for as long as `isAwaited`, which by default is while newer figures are on their way. */
export function useFigures<Data extends View<unknown>>(
  path: string,
  isAwaited = (data: Data): boolean => data.updating,
): Query<Data> {
  const [round, setRound] = useState(0);
  const query = useApi<Data>(`${path}?round=${round}`, { keep: true });
  const awaited = query.data && isAwaited(query.data) ? query.data : undefined;
  useEffect(() => {
    if (!awaited) return undefined;
    const timer = setTimeout(() => setRound((last) => last + 1), RETRY_MS);
    return () => clearTimeout(timer);
  }, [awaited]);
  return query;
}

export function Figures<Shown>({
  query,
  children,
}: {
  query: Query<View<Shown>>;
  children(figures: Shown): ReactNode;
}): ReactNode {
  return (
    <Loaded query={query}>
      {({ figures, time }) =>
        figures === null ? (
          <Empty title="Working out the figures">
            In a large trial this takes a little while. They will appear here.
          </Empty>
        ) : (
          <>
            {children(figures)}
            <p className="soft">Worked out on {formatDateTime(Number(time))}.</p>
          </>
        )
      }
    </Loaded>
  );
}
