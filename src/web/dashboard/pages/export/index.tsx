import { type ReactNode, useState } from 'react';
import { allOf } from '../../../../core/text.ts';
import type { Catalogue } from '../../../../server/monitoring/export/routes.node.ts';
import { Card, inWords, Loaded, Notice, PageHeader, Table, useApi, useStudy } from '../../kit.ts';
import { Choice } from '../today/choice.tsx';
import { Dictionary } from './dictionary.tsx';

const FORMATS = {
  csv: [
    'CSV',
    'Opens in any spreadsheet. Text that looks like a formula gets a leading apostrophe, so that it stays text.',
  ],
  parquet: ['Parquet', 'Smaller, with exact text and a type for each column, for R, Python and DuckDB.'],
};

function Blinded({ blinded, withheld }: Catalogue): ReactNode {
  const tables = allOf(withheld.map((name) => inWords(name).toLowerCase()));
  return (
    <Notice>
      <strong>Your exports are blinded until the data lock.</strong> They leave out each person’s arm
      {blinded === 'fully' && ', the answers to outcome and follow-up surveys'} and these tables: {tables}.
      Staff with the unblinded role get everything.
    </Notice>
  );
}

export default function ExportPage(): ReactNode {
  const { api } = useStudy();
  const [format, setFormat] = useState<keyof typeof FORMATS>('csv');
  const query = useApi<Catalogue>(`${api}/tables`);
  // Plain links, so that the browser streams a file of any size to disk.
  return (
    <>
      <PageHeader title="Export" lead="Exports hold health data. Each one is recorded in the audit log." />
      <Loaded query={query}>
        {(catalogue) => (
          <>
            {catalogue.blinded && <Blinded {...catalogue} />}
            <Card
              title="The whole study"
              note="Every table as of one moment, with the data dictionary, each version of the protocol and any photos. Unzipped, it is a study folder that Unlit’s commands read."
            >
              <Choice
                label="Format"
                value={format}
                onChange={setFormat}
                options={(['csv', 'parquet'] as const).map((id) => [id, FORMATS[id][0]])}
              />
              <p className="soft">{FORMATS[format][1]}</p>
              <a className="button primary" href={`${api}/export?format=${format}`} download>
                Download the study
              </a>
            </Card>
            <Card title="One table" note={`As ${FORMATS[format][0]}. Times are in UTC.`}>
              <Table
                label="Tables"
                rows={catalogue.tables}
                pageSize={catalogue.tables.length}
                columns={[
                  {
                    header: 'Download',
                    cell: ({ name }) => (
                      <a className="mono" href={`${api}/tables/${name}?format=${format}`} download>
                        {name}
                      </a>
                    ),
                  },
                  { header: 'What it holds', cell: ({ about }) => about },
                ]}
              />
            </Card>
            <Dictionary {...catalogue} />
          </>
        )}
      </Loaded>
    </>
  );
}
