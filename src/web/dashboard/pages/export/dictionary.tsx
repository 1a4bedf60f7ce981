import { type ReactNode, useState } from 'react';
import type { Catalogue } from '../../../../server/monitoring/export/routes.node.ts';
import { Card, Empty, Field, inWords, Table, useStudy } from '../../kit.ts';

export function Dictionary({ tables }: Catalogue): ReactNode {
  const { api, version } = useStudy();
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const rows = tables
    .flatMap(({ name, entries }) => entries.map((entry) => ({ table: name, ...entry })))
    .filter((row) => words.every((word) => Object.values(row).join(' ').toLowerCase().includes(word)));
  return (
    <Card
      title="Data dictionary"
      note="Every column, with its question, options and unit. An empty cell in an export is a missing value."
      actions={
        <a className="button small" href={`${api}/tables/dictionary`} download>
          Download the dictionary
        </a>
      }
    >
      <Field label="Find a column">
        <input type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
      </Field>
      <Table
        key={search}
        label="Columns"
        rows={rows}
        pageSize={10}
        empty={<Empty title="No column matches">Try a table’s name, or a word from a question.</Empty>}
        columns={[
          {
            header: 'Column',
            cell: ({ table, column }) => (
              <span className="mono">
                <span className="soft">{table}.</span>
                <wbr />
                {column}
              </span>
            ),
          },
          {
            header: 'Meaning',
            cell: ({ meaning, type, unit, values, survey, protocol_versions }) => (
              <>
                <p>{meaning}</p>
                <small className="soft">
                  {[
                    inWords(type),
                    unit,
                    values,
                    survey && `Asked in ${survey}`,
                    version > 1 && survey && `protocol ${protocol_versions}`,
                  ]
                    .filter(Boolean)
                    .join(' · ')}
                </small>
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}
