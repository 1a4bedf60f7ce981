import type { ReactNode } from 'react';
import { useTask } from '../../common/task.ts';

export function Problem({ problem }: { problem?: string }): ReactNode {
  return (
    problem && (
      <p className="notice" role="alert">
        {problem}
      </p>
    )
  );
}

interface ButtonProps {
  work(): Promise<unknown>;
  look?: 'primary' | 'danger' | 'quiet';
  disabled?: boolean;
  label?: string;
  children: ReactNode;
}

/** A button that runs its work once at a time, and says so if it fails. */
export function TaskButton({ work, look, disabled, label, children }: ButtonProps): ReactNode {
  const task = useTask();
  return (
    <>
      <Problem problem={task.problem} />
      <button
        type="button"
        className={`button ${look ?? ''}`}
        aria-label={label}
        aria-busy={task.busy}
        disabled={disabled}
        onClick={() => task.run(work)}
      >
        {children}
      </button>
    </>
  );
}

interface FormProps {
  work(): Promise<unknown>;
  submit: string;
  children: ReactNode;
  /** Other ways out, shown under the button. */
  others?: ReactNode;
}

export function TaskForm({ work, submit, children, others }: FormProps): ReactNode {
  const task = useTask();
  return (
    <form
      className="screen"
      onSubmit={(event) => {
        event.preventDefault();
        task.run(work);
      }}
    >
      {children}
      <div className="actions">
        <Problem problem={task.problem} />
        <button type="submit" className="button primary" aria-busy={task.busy}>
          {submit}
        </button>
        {others}
      </div>
    </form>
  );
}
