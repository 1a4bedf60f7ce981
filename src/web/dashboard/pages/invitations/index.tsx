import { type ReactNode, useState } from 'react';
import { counted } from '../../../../core/text.ts';
import { Qr } from '../../../common/qr.tsx';
import {
  Button,
  Card,
  CopyButton,
  Empty,
  Field,
  Form,
  Notice,
  PageHeader,
  post,
  useOrigin,
  useStudy,
} from '../../kit.ts';
import './invitations.css';

/** More make a slow page, and a larger study can print several batches. */
const MOST_AT_ONCE = 120;

function linkFor(origin: string, code: string): string {
  return `${origin}/app/#join=${code}`;
}

function Slip({ code }: { code: string }): ReactNode {
  const [{ protocol }, origin] = [useStudy(), useOrigin()];
  return (
    <li className="slip">
      <Qr text={linkFor(origin, code)} alt={`QR code of invitation ${code}`} />
      <div>
        <strong>{protocol.title}</strong>
        <p>Scan this with your phone’s camera, or go to {origin}/app/ and type:</p>
        <code>{code.replace(/.{4}(?!$)/g, '$& ')}</code>
        <p>{protocol.simulated ? 'For a simulated study only.' : 'It is for one person, once.'}</p>
      </div>
    </li>
  );
}

export default function InvitationsPage(): ReactNode {
  const [{ api }, origin] = [useStudy(), useOrigin()];
  const [codes, setCodes] = useState<string[]>([]);
  async function make(count: number): Promise<void> {
    const made = await post<{ codes: string[] }>(`${api}/invitations`, { count });
    setCodes([...codes, ...made.codes]);
  }
  return (
    <>
      <div className="stack roomy unprinted">
        <PageHeader title="Invitations" lead="Each enrols one person, once. Print them, or send the links." />
        {!origin.startsWith('https:') && (
          <Notice tone="caution">
            These will point to {origin}, which is fine for trying the app on this computer. Phones need the
            server at an HTTPS address.
          </Notice>
        )}
        <Card>
          <Form submit="Make invitations" onSubmit={({ count }) => make(Number(count))}>
            <Field label="How many" hint={`Up to ${MOST_AT_ONCE} at a time. Eight fit on a page.`}>
              <input
                className="short"
                name="count"
                type="number"
                required
                min={1}
                max={MOST_AT_ONCE}
                defaultValue={8}
              />
            </Field>
          </Form>
        </Card>
        {codes.length === 0 ? (
          <Empty title="New invitations appear here">
            The server keeps no copy of a code, so earlier ones cannot be shown again. They still work.
          </Empty>
        ) : (
          <div className="card-header">
            <div>
              <h2>{counted(codes.length, 'invitation')}</h2>
              <p className="soft">
                Print or copy them before you leave this page: they cannot be shown again.
              </p>
            </div>
            <div className="row">
              <Button look="primary" onClick={() => print()}>
                Print
              </Button>
              <CopyButton text={codes.map((code) => linkFor(origin, code)).join('\n')}>Copy links</CopyButton>
            </div>
          </div>
        )}
      </div>
      {codes.length > 0 && (
        <ul className="slips">
          {codes.map((code) => (
            <Slip key={code} code={code} />
          ))}
        </ul>
      )}
    </>
  );
}
