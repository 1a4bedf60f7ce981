import { type ReactNode, useCallback } from 'react';
import type { LinkOffer } from '../../../server/accounts/signing-in.node.ts';
import { useLoaded } from '../../common/task.ts';
import { isSignedOut } from '../data/api.ts';
import { ask, Field, Form, Loading, Notice } from '../kit.ts';
import { chosenPassword, Entry, NewPassword } from './entry.tsx';

const LINK = '/api/staff/link';

async function enter(body: { secret: string; name?: string; password?: string }): Promise<void> {
  await ask('PUT', LINK, body);
  isSignedOut.set(false);
  location.replace('#/');
}

async function open(secret: string): Promise<LinkOffer> {
  const offer = await ask<LinkOffer>('POST', LINK, { secret });
  if (offer.kind === 'demo') await enter({ secret });
  return offer;
}

export function LinkPage({ secret }: { secret: string }): ReactNode {
  const { value: offer, problem } = useLoaded(useCallback(() => open(secret), [secret]));
  if (problem)
    return (
      <Entry title="This link did not work">
        <Notice tone="danger">{problem}</Notice>
        <p>
          Ask whoever gave it to you for a new one, or <a href="#/">sign in</a>.
        </p>
      </Entry>
    );
  if (!offer || offer.kind === 'demo') return <Loading />;
  const isFirst = offer.kind === 'first-admin';
  return (
    <Entry
      title={isFirst ? 'Welcome to Unlit' : 'Choose your password'}
      lead={isFirst ? 'Make the first admin, who can then add studies and invite the team.' : undefined}
    >
      <Form
        submit={isFirst ? 'Make the first admin' : 'Save and sign in'}
        onSubmit={(values) => enter({ secret, name: values.name, password: chosenPassword(values) })}
      >
        <Field label="Your name" hint="You sign in with it, and the audit log shows it.">
          <input
            name="name"
            autoComplete="username"
            required
            maxLength={80}
            defaultValue={offer.name}
            readOnly={!isFirst}
          />
        </Field>
        <NewPassword />
      </Form>
    </Entry>
  );
}
