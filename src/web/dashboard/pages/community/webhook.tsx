import { type ReactNode, useState } from 'react';
import type { Sources } from '../../../../server/community/contract.ts';
import {
  Badge,
  Button,
  Card,
  Confirm,
  CopyButton,
  Field,
  formatDateTime,
  Notice,
  post,
  remove,
  useOrigin,
  useStudy,
} from '../../kit.ts';

function Copyable({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="copyable">
      <Field label={label}>
        <input className="mono" readOnly value={value} onFocus={({ target }) => target.select()} />
      </Field>
      <CopyButton text={value}>{`Copy ${label.replace(/^./, (first) => first.toLowerCase())}`}</CopyButton>
    </div>
  );
}

function Steps({ path, secret }: { path: string; secret: string | undefined }): ReactNode {
  return (
    <ol className="stack">
      <li>In Discourse, open Admin, then Webhooks, and add one with these details.</li>
      <li>
        <Copyable label="Payload URL" value={useOrigin() + path} />
        {secret ? (
          <Copyable label="Secret" value={secret} />
        ) : (
          'The secret was shown once. If it is lost, replace it.'
        )}
      </li>
      <li>
        Tick all the post events and all the topic events. Choose only public categories, as Discourse does
        not say which are private.
      </li>
      <li>Make it active, save it, and press Ping.</li>
      <li>
        Turn on the site setting <code>retry web hook events</code>, so that no deletion is missed.
      </li>
    </ol>
  );
}

export function WebhookCard({ webhook }: Pick<Sources, 'webhook'>): ReactNode {
  const path = `${useStudy().api}/community/secret`;
  const [secret, setSecret] = useState<string>();
  const make = async (): Promise<void> => setSecret((await post<{ secret: string }>(path)).secret);
  const { lastEvent, lastRefusal } = webhook ?? {};
  return (
    <Card
      title="Discourse"
      note="New posts, edits and deletions arrive as they happen. Private messages, whispers and hidden posts are never kept."
      actions={
        webhook && (
          <Badge tone={lastEvent ? 'good' : 'caution'}>{lastEvent ? 'Connected' : 'Nothing heard yet'}</Badge>
        )
      }
    >
      {webhook ? (
        <>
          {lastEvent && <p>Last heard from on {formatDateTime(lastEvent)}.</p>}
          {lastRefusal && lastRefusal > (lastEvent ?? 0) && (
            <Notice tone="caution">
              A message was refused on {formatDateTime(lastRefusal)}, as it was not signed with this secret.
            </Notice>
          )}
          {secret && <Notice>Copy the secret now. It is not shown again.</Notice>}
          <details open={!lastEvent || secret !== undefined} className="discourse-steps">
            <summary>Setting it up</summary>
            <Steps path={webhook.path} secret={secret} />
          </details>
          <div className="row">
            <Confirm label="Replace secret" title="Replace the secret?" confirm="Replace" onConfirm={make}>
              <p>Discourse’s messages are refused until you give it the new one.</p>
            </Confirm>
            <Confirm
              label="Disconnect"
              title="Disconnect Discourse?"
              confirm="Disconnect"
              onConfirm={() => remove(path)}
            >
              <p>The posts stay here, and later edits and deletions no longer reach them.</p>
            </Confirm>
          </div>
        </>
      ) : (
        <div className="row">
          <Button look="primary" onClick={make}>
            Connect Discourse
          </Button>
        </div>
      )}
    </Card>
  );
}
