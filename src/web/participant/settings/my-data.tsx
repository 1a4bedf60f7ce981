import { type ReactNode, useState } from 'react';
import { inWords } from '../../../core/text.ts';
import { saveFile } from '../../common/save-file.ts';
import { useLoaded } from '../../common/task.ts';
import { callAsMe } from '../data/account.ts';
import { bodyOf } from '../data/api.ts';
import { sendWhatCanBe } from '../data/sync.ts';
import { Screen } from '../ui/screen.tsx';
import { Problem, TaskButton } from '../ui/task.tsx';

type Tables = Record<string, Record<string, unknown>[]>;

const SHOWN_ROWS = 10;
const SHOWN_CHARACTERS = 200;
const NAMES: Record<string, string> = {
  participants: 'About you',
  events: 'Cigarettes and cravings',
  surveys: 'Answers',
  sensors: 'Motion readings',
  photos: 'Photo records',
  photo_features: 'Numbers from photos',
  timezones: 'Changes of time zone',
  decisions: 'Moments when a message could be sent',
  rejections: 'Records not accepted',
};

async function loadSummary(): Promise<Record<string, number>> {
  await sendWhatCanBe();
  return bodyOf(callAsMe('GET', '/summary'));
}

function fetchData(): Promise<Response> {
  return callAsMe('GET', '/data', { patient: true });
}

async function download(): Promise<void> {
  saveFile('unlit-my-data.json', await (await fetchData()).blob());
}

function cellText(value: unknown): string {
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  if (/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text)) return new Date(text).toLocaleString();
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}

function rowText(row: Tables[string][number]): string {
  return Object.entries(row)
    .filter(([name, value]) => name !== 'id' && value !== null && value !== '')
    .map(([name, value]) => `${inWords(name)}: ${cellText(value)}`)
    .join('\n');
}

function Rows({ rows }: { rows: Tables[string] }): ReactNode {
  return (
    <details>
      <summary>{rows.length > SHOWN_ROWS ? `The last ${SHOWN_ROWS}` : 'Show'}</summary>
      <p className="soft paragraphs">{rows.slice(-SHOWN_ROWS).map(rowText).join('\n\n')}</p>
    </details>
  );
}

export function MyData(): ReactNode {
  const { value: counts, problem } = useLoaded(loadSummary);
  const [tables, setTables] = useState<Tables>();
  const look = async (): Promise<void> => setTables((await bodyOf<{ tables: Tables }>(fetchData())).tables);
  const actions = (
    <>
      {!tables && <TaskButton work={look}>Look through it here</TaskButton>}
      <TaskButton look="primary" work={download}>
        Download all of it
      </TaskButton>
    </>
  );
  return (
    <Screen title="My data" actions={actions}>
      <p>This is everything that the study holds about you.</p>
      <Problem problem={problem} />
      {counts && (
        <ul className="list">
          {Object.entries(counts)
            .filter(([, count]) => count > 0)
            .map(([name, count]) => (
              <li key={name}>
                <p className="entry">
                  {NAMES[name] ?? inWords(name)} <strong>{count.toLocaleString()}</strong>
                </p>
                {tables?.[name] && <Rows rows={tables[name]} />}
              </li>
            ))}
        </ul>
      )}
    </Screen>
  );
}
