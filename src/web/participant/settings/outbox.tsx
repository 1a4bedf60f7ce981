import { type ReactNode, useCallback } from 'react';
import { counted } from '../../../core/text.ts';
import type { PhoneRecord } from '../../../trial/uploads.ts';
import { saveFile } from '../../common/save-file.ts';
import { useLoaded } from '../../common/task.ts';
import { database, type Rejected } from '../data/database.ts';
import { discardRejected, retryRejected } from '../data/outbox.ts';
import { sync, syncSoon } from '../data/sync.ts';
import { eventText } from '../today/logged.tsx';
import { Button } from '../ui/controls.tsx';
import { momentText } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

const KINDS = {
  undo: 'A correction',
  answers: 'Answers',
  motion: 'Motion',
  settings: 'A change of settings',
  pause: 'A pause',
  support: 'Help that you asked for, opened or rated',
  postpone: 'A postponement',
};

function nameOf(record: PhoneRecord): string {
  return record.kind === 'event' ? eventText(record) : KINDS[record.kind];
}

function SetAside({ record, reason }: Rejected): ReactNode {
  const { now, account } = useSession();
  return (
    <section className="card">
      <h2>
        {nameOf(record)}, {momentText(record.time + account.skew, now)}
      </h2>
      <p>{reason}</p>
      <div className="row">
        <TaskButton look="quiet" work={() => retryRejected(record.id).then(syncSoon)}>
          Try again
        </TaskButton>
        <TaskButton look="quiet" work={() => discardRejected(record.id)}>
          Discard
        </TaskButton>
      </div>
    </section>
  );
}

export function Outbox(): ReactNode {
  const { waiting, rejected } = useSession();
  const { value: setAside = [] } = useLoaded(
    useCallback(async () => (rejected > 0 ? (await database()).getAll('rejected') : []), [rejected]),
  );
  const isEmpty = waiting.reports + waiting.motion === 0;
  const saveCopy = (): void =>
    saveFile('unlit-not-accepted.json', new Blob([JSON.stringify(setAside)], { type: 'application/json' }));
  const actions = (
    <>
      {setAside.length > 0 && <Button onClick={saveCopy}>Save a copy of these</Button>}
      {!isEmpty && (
        <TaskButton look="primary" work={() => sync({ evenHeld: true })}>
          Send now
        </TaskButton>
      )}
    </>
  );
  return (
    <Screen title="Outbox" actions={actions}>
      <p role="status">
        {isEmpty
          ? 'Nothing is waiting to be sent.'
          : `Waiting: ${counted(waiting.reports, 'record')}${waiting.motion > 0 ? ` and ${counted(waiting.motion, 'motion sample')}` : ''}. They stay on this phone until the study has them.`}
      </p>
      {setAside.length > 0 && (
        <p className="notice">
          The study did not accept the following. That is not your fault, and it holds nothing else up.
        </p>
      )}
      {setAside.map((own) => (
        <SetAside key={own.record.id} {...own} />
      ))}
    </Screen>
  );
}
