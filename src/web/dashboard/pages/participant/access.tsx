import { type ReactNode, useState } from 'react';
import { allOf } from '../../../../core/text.ts';
import { Qr } from '../../../common/qr.tsx';
import {
  Button,
  Card,
  Confirm,
  CopyButton,
  Dialog,
  Field,
  formatDateTime,
  go,
  inWords,
  post,
  remove,
  Table,
  useOrigin,
  useStudy,
} from '../../kit.ts';
import type { Subject } from './subject.ts';

function Reissue({ api }: Subject): ReactNode {
  const [code, setCode] = useState('');
  const link = `${useOrigin()}/app/#recover=${code}`;
  return (
    <Card
      title="A lost or new phone"
      note="Ends all their present access, and makes a link that restores it on one phone."
    >
      <Confirm
        {...{ label: 'Reissue access', title: 'Reissue access?', confirm: 'Reissue' }}
        onConfirm={async () =>
          setCode((await post<{ recoveryCode: string }>(`${api}/recovery-code`)).recoveryCode)
        }
      >
        <p>Their phones, Sensor Logger address and recovery code stop working at once. Their data is kept.</p>
      </Confirm>
      {code && (
        <Dialog title="Their new access" onClose={() => setCode('')}>
          <p>Give it to them alone: it opens all their data. It cannot be shown again.</p>
          <div className="stack recovery">
            <Qr text={link} alt="QR code of the link" />
            <code>{link}</code>
          </div>
          <div className="row">
            <CopyButton text={link}>Copy the link</CopyButton>
            <Button look="primary" onClick={() => setCode('')}>
              Done
            </Button>
          </div>
        </Dialog>
      )}
    </Card>
  );
}

function Leaving({ person: { participant, withdrawn }, api }: Subject): ReactNode {
  const { href } = useStudy();
  async function erase(typed: string): Promise<void> {
    if (typed.trim() !== participant) throw new Error('That is not this person’s id.');
    await remove(api);
    go(href('participants'));
  }
  return (
    <Card
      title="Leaving the study"
      note="Withdrawing keeps what was collected. Erasing deletes it. Neither can be undone."
    >
      <div className="row">
        <Confirm
          {...{
            label: 'Withdraw',
            title: `Withdraw ${participant}?`,
            confirm: 'Withdraw',
            disabled: withdrawn !== null,
          }}
          onConfirm={() => post(`${api}/withdraw`)}
        >
          <p>Prompts and collection end at once. What was collected stays in the study.</p>
        </Confirm>
        <Confirm
          {...{ label: 'Erase', title: `Erase ${participant}?`, confirm: 'Erase for good', look: 'danger' }}
          onConfirm={({ id }) => erase(id)}
        >
          <p>
            Everything held of them is deleted, with their adverse events and payments. Exports already made
            still hold it, and models that may have learned from them are flagged.
          </p>
          <Field label="Type their id to confirm">
            <input name="id" required autoComplete="off" spellCheck={false} />
          </Field>
        </Confirm>
      </div>
    </Card>
  );
}

export function Access(subject: Subject): ReactNode {
  const { blinded } = useStudy();
  const { rejections, timezone, consent } = subject.person;
  return (
    <>
      <Reissue {...subject} />
      <Card
        title="Their data"
        note={`They consent to ${allOf(consent.map((kind) => inWords(kind).toLowerCase()))}.`}
      >
        <a className="button" href={subject.api} download>
          Download their data
        </a>
        {blinded && (
          <p className="soft">Your copy has no assignments or outcomes. Their own, in the app, is whole.</p>
        )}
      </Card>
      {rejections.length > 0 && (
        <Card title="Latest rejected uploads" note="A rejected record stays on their phone.">
          <Table
            label="Rejected uploads"
            rows={rejections}
            pageSize={5}
            columns={[
              { header: 'Received', cell: ({ received }) => formatDateTime(received, timezone) },
              { header: 'Why', cell: ({ reason }) => reason },
            ]}
          />
        </Card>
      )}
      <Leaving {...subject} />
    </>
  );
}
