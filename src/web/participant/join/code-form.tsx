import { type ReactNode, useState } from 'react';
import { CODE_LENGTH } from '../../../trial/codes.ts';
import { hasCode } from '../../common/api-error.ts';
import { codeIn, inGroups } from '../data/codes.ts';
import { Field } from '../ui/controls.tsx';
import { TaskForm } from '../ui/task.tsx';

interface Props {
  label: string;
  initial?: string;
  submit: string;
  work(code: string): Promise<unknown>;
  others?: ReactNode;
}

export function CodeForm({ label, initial = '', submit, work, others }: Props): ReactNode {
  const [text, setText] = useState(inGroups(codeIn(initial)));
  async function send(): Promise<void> {
    const code = codeIn(text);
    if (code.length !== CODE_LENGTH)
      throw new Error(`A code has ${CODE_LENGTH} letters and digits, and this has ${code.length}.`);
    await work(code).catch((error) => {
      if (!hasCode(error, 'not-found', 'unauthorised')) throw error;
      throw new Error(`This ${label.toLowerCase()} is not known. Please check it, or ask the study team.`);
    });
  }
  return (
    <TaskForm work={send} submit={submit} others={others}>
      <Field
        label={label}
        hint="Type it, or paste the whole link."
        className="code"
        value={text}
        onValue={setText}
        autoCapitalize="characters"
        autoComplete="off"
        autoCorrect="off"
        spellCheck={false}
      />
    </TaskForm>
  );
}
