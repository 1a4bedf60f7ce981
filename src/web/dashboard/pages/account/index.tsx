import { type ReactNode, useState } from 'react';
import { isSignedOut } from '../../data/api.ts';
import { chosenPassword, NewPassword } from '../../entry/entry.tsx';
import {
  ask,
  Button,
  Card,
  Columns,
  Field,
  Form,
  Notice,
  PageHeader,
  useViewer,
  type Values,
} from '../../kit.ts';
import { Alerts } from './alerts.tsx';

async function signOut(): Promise<void> {
  await ask('DELETE', '/api/staff/session');
  isSignedOut.set(true);
  location.replace('#/');
}

function Password(): ReactNode {
  const [isChanged, setChanged] = useState(false);
  async function change(values: Values, form: HTMLFormElement): Promise<void> {
    setChanged(false);
    await ask('PUT', '/api/staff/me/password', { current: values.current, password: chosenPassword(values) });
    form.reset();
    setChanged(true);
  }
  return (
    <Card title="Password" note="Changing it signs you out everywhere else.">
      <Form submit="Change password" onSubmit={change}>
        <Field label="Current password">
          <input name="current" type="password" autoComplete="current-password" required />
        </Field>
        <NewPassword />
        {isChanged && <Notice tone="good">Your password has been changed.</Notice>}
      </Form>
    </Card>
  );
}

export default function AccountPage(): ReactNode {
  const { name, hasPassword } = useViewer();
  return (
    <>
      <PageHeader
        title="Your account"
        lead={`Signed in as ${name}`}
        actions={<Button onClick={signOut}>Sign out</Button>}
      />
      <Columns>
        <Alerts />
        {hasPassword && <Password />}
      </Columns>
    </>
  );
}
