// What a member has agreed to. Neither of the two implies the other.
import type { ReactNode } from 'react';
import type { MemberRow } from '../../../../server/community/contract.ts';
import { Card, Confirm, Field, Form, formatDate, put, remove, useStudy } from '../../kit.ts';
import { queryOf } from './words.ts';

export function OptInCard({ name, optedIn }: MemberRow): ReactNode {
  const path = `${useStudy().api}/community/member/opt-in${queryOf({ name })}`;
  return (
    <Card
      title={optedIn ? 'Opted in' : 'Not opted in'}
      note="With an opt-in, coordinators see what the model makes of this member, and their posts may be recommended to others."
    >
      {optedIn ? (
        <>
          <p className="paragraphs">{optedIn.how}</p>
          <p className="soft">
            Recorded by {optedIn.by} on {formatDate(optedIn.time)}.
          </p>
          <div className="row">
            <Confirm
              label="Withdraw opt-in"
              title="Withdraw this opt-in?"
              confirm="Withdraw"
              onConfirm={() => remove(path)}
            >
              <p>
                At once, they are no longer named beside any guess and their posts are no longer recommended.
              </p>
            </Confirm>
          </div>
        </>
      ) : (
        <Form submit="Record opt-in" onSubmit={({ how }) => put(path, { how })}>
          <Field label="How they agreed" hint="Such as: a private message to me on 3 May.">
            <input name="how" required maxLength={500} autoComplete="off" />
          </Field>
        </Form>
      )}
    </Card>
  );
}

function Linking({ name, participant }: MemberRow): ReactNode {
  const { api, href, protocol } = useStudy();
  const path = `${api}/community/member/link${queryOf({ name })}`;
  if (participant)
    return (
      <>
        <p>
          This is <a href={href('participants', participant)}>{participant}</a>. The link ends by itself when
          they take back their consent or leave the study.
        </p>
        <div className="row">
          <Confirm label="Undo link" title="Undo this link?" confirm="Undo" onConfirm={() => remove(path)}>
            <p>For a link made by mistake. The scores that it gave the participant are deleted.</p>
          </Confirm>
        </div>
      </>
    );
  if (!protocol.consent.kinds.forum)
    return (
      <p>
        This study does not ask participants for that. To ask, add <code>forum</code> to the protocol’s{' '}
        <code>consent.kinds</code>.
      </p>
    );
  return (
    <Form submit="Link" onSubmit={(values) => put(path, values)}>
      <Field
        label="Participant’s id"
        hint="They must have agreed in their app. Check with them that this forum account is theirs."
      >
        <input name="participant" required autoComplete="off" />
      </Field>
    </Form>
  );
}

export function LinkCard(member: MemberRow): ReactNode {
  return (
    <Card
      title={member.participant ? 'Linked to a participant' : 'Not linked to a participant'}
      note="A linked participant’s posts count towards their risk score."
    >
      <Linking {...member} />
    </Card>
  );
}
