import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';

export interface Task {
  busy: boolean;
  problem?: string;
  /** Does nothing while an earlier run is going. */
  run(work: () => Promise<unknown>): void;
}

function explain(error: unknown): string {
  return error instanceof DOMException && error.name === 'QuotaExceededError'
    ? 'Your phone is out of space, so this was not saved. Free some and try again.'
    : messageOf(error);
}

export function useTask(): Task {
  const [status, setStatus] = useState<Omit<Task, 'run'>>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setStatus({ busy: true });
    const problem = await work().then(() => undefined, explain);
    running.current = false;
    setStatus({ busy: false, problem });
  }
  return { ...status, run };
}

/** Calls `load` on opening, and again whenever it is another function. */
export function useLoaded<Value>(load: () => Promise<Value>): { value?: Value; problem?: string } {
  const [result, setResult] = useState({});
  useEffect(() => {
    let wanted = true;
    void load()
      .then(
        (value) => ({ value }),
        (error) => ({ problem: explain(error) }),
      )
      .then((outcome) => wanted && setResult(outcome));
    return () => {
      wanted = false;
    };
  }, [load]);
  return result;
}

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
