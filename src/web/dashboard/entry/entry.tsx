import type { ReactNode } from 'react';
import { Brand } from '../frame/sidebar.tsx';
import { Card, Field, PageHeader, type Values } from '../kit.ts';

export function Entry({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="entry">
      <Brand />
      <Card>
        <PageHeader title={title} lead={lead} />
        {children}
      </Card>
    </main>
  );
}

export function NewPassword(): ReactNode {
  return (
    <>
      <Field label="New password" hint="At least 12 characters. A few unrelated words work well.">
        <input name="password" type="password" autoComplete="new-password" required minLength={12} />
      </Field>
      <Field label="New password again">
        <input name="again" type="password" autoComplete="new-password" required />
      </Field>
    </>
  );
}

export function chosenPassword({ password, again }: Values): string {
  if (password !== again) throw new Error('The two passwords differ.');
  return password;
}
