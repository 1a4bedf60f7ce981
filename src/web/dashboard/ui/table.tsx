import { type Key, type ReactNode, useMemo, useState } from 'react';
import { whole } from '../../../core/text.ts';
import { Button } from './controls.tsx';

type Sortable = string | number | null | undefined;

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** Makes the column sortable. Rows with no value come last either way. */
  sort?(row: Row): Sortable;
  numeric?: boolean;
  /** Where the table `stacks`, it has a line to itself. */
  wide?: boolean;
}

interface Order {
  header: string;
  descending?: boolean;
}

interface TableProps<Row> {
  /** Its name for a screen reader. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey?(row: Row): Key;
  pageSize?: number;
  initialOrder?: Order;
  /** On a phone each row is a small card, for a table too wide to fit. */
  stacks?: boolean;
  /** Shown in its place when there are no rows. */
  empty?: ReactNode;
}

function compare(a: Sortable, b: Sortable, direction: number): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return direction * (typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b)));
}

export function Table<Row>({
  label,
  columns,
  rows,
  rowKey,
  pageSize = 25,
  initialOrder,
  stacks,
  empty,
}: TableProps<Row>): ReactNode {
  const [order, setOrder] = useState(initialOrder);
  const [wanted, setPage] = useState(0);
  const key = columns.find(({ header }) => header === order?.header)?.sort;
  const sorted = useMemo(
    () => (key ? rows.toSorted((a, b) => compare(key(a), key(b), order?.descending ? -1 : 1)) : rows),
    [rows, key, order],
  );
  if (rows.length === 0 && empty) return empty;
  const page = Math.max(0, Math.min(wanted, Math.ceil(rows.length / pageSize) - 1));
  const [from, to] = [page * pageSize, Math.min(rows.length, (page + 1) * pageSize)];
  const direction = order?.descending ? 'descending' : 'ascending';
  function sortBy(header: string): void {
    setOrder({ header, descending: order?.header === header && !order.descending });
    setPage(0);
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls by keyboard */}
      <div className="scroller" tabIndex={0}>
        <table aria-label={label} className={stacks ? 'stacks' : undefined}>
          <thead>
            <tr>
              {columns.map(({ header, sort, numeric }) => (
                <th
                  key={header}
                  scope="col"
                  className={numeric ? 'numeric' : undefined}
                  aria-sort={order?.header === header ? direction : undefined}
                >
                  {sort ? (
                    <button type="button" onClick={() => sortBy(header)}>
                      {header}
                    </button>
                  ) : (
                    header
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(from, to).map((row, index) => (
              <tr key={rowKey?.(row) ?? from + index}>
                {columns.map(({ header, cell, numeric, wide }) => (
                  <td
                    key={header}
                    data-label={header}
                    data-wide={wide}
                    className={numeric ? 'numeric' : undefined}
                  >
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > pageSize && (
        <Pager
          previous={page > 0 ? () => setPage(page - 1) : undefined}
          next={to < rows.length ? () => setPage(page + 1) : undefined}
        >
          {whole(from + 1)}–{whole(to)} of {whole(rows.length)}
        </Pager>
      )}
    </>
  );
}

/** By itself, for pages that the server cuts. A step that is not given is disabled. */
export function Pager({
  previous,
  next,
  children,
}: {
  previous?(): void;
  next?(): void;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="row spread">
      <span className="soft" role="status">
        {children}
      </span>
      <div className="row">
        <Button small disabled={!previous} onClick={previous}>
          Previous
        </Button>
        <Button small disabled={!next} onClick={next}>
          Next
        </Button>
      </div>
    </div>
  );
}
