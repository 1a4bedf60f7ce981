import { type ReactNode, useState } from 'react';
import type { Member } from '../../../../server/accounts/team.node.ts';
import {
  Badge,
  Button,
  Card,
  type Column,
  Confirm,
  CopyButton,
  Dialog,
  Field,
  formatDate,
  inWords,
  Loaded,
  PageHeader,
  post,
  put,
  Table,
  useApi,
  useOrigin,
  useViewer,
} from '../../kit.ts';
import { grantsFrom, ROLE_WORDS, RoleFields } from './roles.tsx';

const STAFF = '/api/staff';

interface Link {
  name: string;
  path: string;
}

function LinkDialog({ link, onClose }: { link: Link; onClose(): void }): ReactNode {
  const url = useOrigin() + link.path;
  return (
    <Dialog title={`Send this link to ${link.name}`} onClose={onClose}>
      <Field
        label="Link"
        hint="Whoever opens it chooses the password, so send it privately. It works once, for three days, and cannot be shown again."
      >
        <input readOnly value={url} onFocus={({ target }) => target.select()} />
      </Field>
      <div className="row">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
        <CopyButton text={url}>Copy link</CopyButton>
      </div>
    </Dialog>
  );
}

function Person({ name, grants, hasPassword, linkExpires }: Member): ReactNode {
  return (
    <>
      <div className="row">
        <strong>{name}</strong>
        {grants.map(({ role, study }) => (
          <Badge key={study} tone={role === 'unblinded' ? 'caution' : role === 'admin' ? 'info' : 'neutral'}>
            {inWords(role)}
            {study && ` in ${study}`}
          </Badge>
        ))}
      </div>
      <p className="soft">
        {hasPassword ? 'Has a password.' : 'No password yet.'}
        {linkExpires && ` Their link works until ${formatDate(linkExpires)}.`}
      </p>
    </>
  );
}

function Actions({
  member: { name, grants },
  onLink,
}: {
  member: Member;
  onLink(): Promise<void>;
}): ReactNode {
  const isSelf = useViewer().name === name;
  return (
    <div className="row">
      <Confirm
        small
        label="Roles"
        aria-label={`Roles of ${name}`}
        title={`Roles of ${name}`}
        confirm="Save roles"
        onConfirm={(values) => put(STAFF, { name, grants: grantsFrom(values) })}
      >
        <RoleFields held={grants} />
        <p className="soft">With no role, their access ends. An API token ends with its role.</p>
      </Confirm>
      <Button small aria-label={`Password link for ${name}`} onClick={onLink}>
        Password link
      </Button>
      {!isSelf && (
        <Confirm
          small
          look="danger"
          label="Remove"
          aria-label={`Remove ${name}`}
          title={`Remove ${name}?`}
          confirm="End their access"
          onConfirm={() => put(STAFF, { name, grants: [] })}
        >
          <p>Their password, tokens and alerts end at once. What they did stays in the audit log.</p>
        </Confirm>
      )}
    </div>
  );
}

export default function StaffPage(): ReactNode {
  const query = useApi<Member[]>(STAFF);
  const [link, setLink] = useState<Link>();
  async function makeLink(route: string, body: Pick<Member, 'name'> & Partial<Member>): Promise<void> {
    setLink({ name: body.name, ...(await post<{ path: string }>(route, body)) });
  }
  const columns: Column<Member>[] = [
    { header: 'Person', cell: (member) => <Person {...member} /> },
    {
      header: 'Change',
      cell: (member) => (
        <Actions member={member} onLink={() => makeLink(`${STAFF}/password-link`, { name: member.name })} />
      ),
    },
  ];
  return (
    <>
      <PageHeader
        title="Staff"
        lead="Who can open which study. Unlit sends no e-mail: you pass each link on yourself."
        actions={
          <Confirm
            look="primary"
            label="Invite someone"
            title="Invite someone"
            confirm="Make their link"
            onConfirm={(values) => makeLink(STAFF, { name: values.name, grants: grantsFrom(values) })}
          >
            <Field label="Name" hint="They sign in with it, and the audit log shows it.">
              <input name="name" required maxLength={80} autoComplete="off" />
            </Field>
            <RoleFields />
          </Confirm>
        }
      />
      <Card>
        <Loaded query={query}>
          {(members) => <Table label="Staff" columns={columns} rows={members} rowKey={({ name }) => name} />}
        </Loaded>
      </Card>
      <Card title="What each role may do">
        <dl className="fields">
          {Object.entries(ROLE_WORDS).map(([role, words]) => (
            <div key={role}>
              <dt>
                <strong>{inWords(role)}</strong>
              </dt>
              <dd className="soft">{words}</dd>
            </div>
          ))}
        </dl>
      </Card>
      {link && <LinkDialog link={link} onClose={() => setLink(undefined)} />}
    </>
  );
}
