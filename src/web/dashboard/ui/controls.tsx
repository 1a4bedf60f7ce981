import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from 'react';
import { useTask } from '../../common/task.ts';
import { Notice } from './layout.tsx';

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
  /** While a promise that it returns is pending the button is busy, and a failure is shown beside it. */
  onClick?(): unknown;
}

export function Button({ look, small, onClick, ...rest }: ButtonProps): ReactNode {
  const { busy, problem, run } = useTask();
  return (
    <>
      <button
        type="button"
        className={`button ${look ?? ''} ${small ? 'small' : ''}`}
        aria-busy={busy}
        onClick={onClick && (() => run(async () => onClick()))}
        {...rest}
      />
      {problem && (
        <span className="fault" role="alert">
          {problem}
        </span>
      )}
    </>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** One input, select or textarea. */
  children: ReactElement<ComponentProps<'input'>>;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const isTick = ['checkbox', 'radio'].includes(children.props.type ?? '');
  return (
    <div className={isTick ? 'field tick' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': `${id}-note`, 'aria-invalid': Boolean(error) })}
      <small id={`${id}-note`} className={error ? 'fault' : 'soft'}>
        {error || hint}
      </small>
    </div>
  );
}

/** A `select`'s choices, each as its value and its words. */
export function Options({ of }: { of: [value: string | number, words: string][] }): ReactNode {
  return of.map(([value, words]) => (
    <option key={value} value={value}>
      {words}
    </option>
  ));
}

/** A form's fields, by their `name`. */
export type Values = Record<string, string>;

export interface FormProps {
  /** The button's words. */
  submit: string;
  look?: ButtonProps['look'];
  disabled?: boolean;
  onSubmit(values: Values, form: HTMLFormElement): unknown;
  /** Other buttons, beside it. */
  others?: ReactNode;
  children?: ReactNode;
}

/** Submits once at a time, shows a failure, and keeps what was typed. */
export function Form({
  submit,
  look = 'primary',
  disabled,
  onSubmit,
  others,
  children,
}: FormProps): ReactNode {
  const { busy, problem, run } = useTask();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // A dialog's form may be inside another in React's tree.
        event.stopPropagation();
        const form = event.currentTarget;
        run(async () => onSubmit(Object.fromEntries(new FormData(form)) as Values, form));
      }}
    >
      {children}
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="row">
        <Button type="submit" look={look} aria-busy={busy} disabled={disabled}>
          {submit}
        </Button>
        {others}
      </div>
    </form>
  );
}
