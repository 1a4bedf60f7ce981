import type { ReactNode } from 'react';
import { isSignedOut } from '../data/api.ts';
import { ask, Field, Form, type Values } from '../kit.ts';
import { Entry } from './entry.tsx';

async function signIn(values: Values): Promise<void> {
  await ask('POST', '/api/staff/session', values);
  isSignedOut.set(false);
}

export function SignIn(): ReactNode {
  return (
    <Entry title="Sign in" lead="For the staff of a study.">
      <Form submit="Sign in" onSubmit={signIn}>
        <Field label="Name">
          <input name="name" autoComplete="username" required />
        </Field>
        <Field label="Password">
          <input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </Form>
      <details>
        <summary>Cannot sign in?</summary>
        <p className="soft">
          Ask an admin for a link to choose a password. On a new server, open the link that{' '}
          <code>unlit serve</code> printed. An admin who is locked out runs <code>unlit password</code> there.
        </p>
      </details>
    </Entry>
  );
}
